// Repeated, absorbed and complementary operands.

// CHECK: pred @repeated(a: bool, b: bool) = a && b
pred @repeated(a: bool, b: bool) = a && b && a

// CHECK: pred @only_copies(a: bool) = a
pred @only_copies(a: bool) = a || a

// CHECK: pred @contradiction() = false
pred @contradiction(a: bool, b: bool) = a && b && !a

// CHECK: pred @tautology() = true
pred @tautology(m: u64) = m < 4 || m >= 4

// CHECK: pred @float_equality() = true
pred @float_equality(x: f64, y: f64) = x == y || x != y

// CHECK: pred @absorbed_or(a: bool) = a
pred @absorbed_or(a: bool, b: bool) = a && (a || b)

// CHECK: pred @absorbed_and(c: bool, a: bool) = c || a
pred @absorbed_and(a: bool, b: bool, c: bool) = (a && b) || c || a

// NaN fails both.
// CHECK: pred @float_order(x: f64, y: f64) = x < y || x >= y
pred @float_order(x: f64, y: f64) = x < y || x >= y

// CHECK: pred @overlap(m: u64) = m <= 4 && m >= 4
pred @overlap(m: u64) = m <= 4 && m >= 4

// CHECK: pred @nothing_shared(a: bool, b: bool, c: bool) = a && (b || c)
pred @nothing_shared(a: bool, b: bool, c: bool) = a && (b || c)
