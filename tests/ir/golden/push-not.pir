// Not moves in until it meets a flag, a set, a label or an ordering of floats.

enum Color: u8 {Red, Green, Blue, Black}

// CHECK: pred @twice(a: bool) = a
pred @twice(a: bool) = !!a

// CHECK: pred @de_morgan(a: bool, b: bool, c: bool) = !a || (!b && c)
pred @de_morgan(a: bool, b: bool, c: bool) = !(a && (b || !c))

// CHECK: pred @integers(m: u64, i: i64, n: u64, k: u64) = m >= 4 && i < -1 && n != k
pred @integers(m: u64, i: i64, n: u64, k: u64) = !(m < 4 || i >= -1 || n == k)

// CHECK: pred @constant() = false
pred @constant() = !true

// CHECK: pred @float_equality(x: f64, y: f64) = x != y
pred @float_equality(x: f64, y: f64) = !(x == y)

// NaN fails both x < y and x >= y.
// CHECK: pred @float_order(x: f64, y: f64) = !(x < y)
pred @float_order(x: f64, y: f64) = !(x < y)

// CHECK: pred @set(t: Color) = !(t in {Red, Blue})
pred @set(t: Color) = !(t in {Red, Blue})

// CHECK: pred @label(x: f64) = !#BetaZero {x == 0.0}
pred @label(x: f64) = !#BetaZero {x == 0.0}
