// The whole pipeline, on cases that need several passes.

enum Color: u8 {Red, Green, Blue, Black}

// CHECK: pred @labels(m: u64) = m % 12 == 0
pred @labels(m: u64) = #A {m % 4 == 0 && #TruePred {true}} && #B {m % 6 == 0}

// CHECK: pred @negated_range(m: u64) = m >= 8
pred @negated_range(m: u64) = !(m < 4 || m < 8)

// CHECK: pred @element_size(t: Color, m: u64) = t == Blue && m * 4 < 64
pred @element_size(t: Color, m: u64) = t == Blue && m * lookup(t, 1, 2, 4) < 64

// CHECK: pred @contradiction() = false
pred @contradiction(a: bool, b: bool) = a && !(b || a)

// CHECK: pred @same_in_any_order(a: bool, n: u64) = a && n > 4
pred @same_in_any_order(n: u64, a: bool) = (n > 4 && a) || (a && n > 4)

// CHECK: pred @nan_survives(x: f64) = !(x < 1.0) && !(x >= 1.0)
pred @nan_survives(x: f64) = !(x < 1.0) && !(x >= 1.0)
