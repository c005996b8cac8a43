// A field that an And fixes is a constant in its other operands.

enum Color: u8 {Red, Green, Blue, Black}

// CHECK: pred @value(m: u64, n: u64) = m == 4 && n < u64(4) * 2
pred @value(m: u64, n: u64) = m == 4 && n < m * 2

// CHECK: pred @enum_value(t: Color, m: u64) = t == Blue && lookup(u64(2), 1, 2, 4) < m
pred @enum_value(t: Color, m: u64) = t == Blue && lookup(t, 1, 2, 4) < m

// CHECK: pred @flag(a: bool, m: u64, n: u64) = a && select(true, m, n) > 4
pred @flag(a: bool, m: u64, n: u64) = a && select(a, m, n) > 4

// CHECK: pred @negated_flag(a: bool, b: bool) = !a && (false || b)
pred @negated_flag(a: bool, b: bool) = !a && (a || b)

// A fact is never proved from its own copy.
// CHECK: pred @repeated(m: u64) = m == 4 && m == 4
pred @repeated(m: u64) = m == 4 && m == 4

// CHECK: pred @in_or(m: u64, n: u64) = m == 4 || n < m
pred @in_or(m: u64, n: u64) = m == 4 || n < m

// CHECK: pred @range(m: u64, n: u64) = m >= 4 && n < m
pred @range(m: u64, n: u64) = m >= 4 && n < m

// Both 0.0 and -0.0 equal zero.
// CHECK: pred @float(x: f64) = x == 0.0 && 1.0 / x > 0.0
pred @float(x: f64) = x == 0.0 && 1.0 / x > 0.0
