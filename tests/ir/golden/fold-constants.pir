// A number with its type around it, such as u64(2), is a node that the parser leaves for the pass to fold.

enum Color: u8 {Red, Green, Blue, Black}

// CHECK: prop @sum() = 14
prop @sum() = u64(2) + 3 * 4

// CHECK: prop @wraps() = 1
prop @wraps() = u64(18446744073709551615) + 2

// CHECK: prop @by_zero() = 7
prop @by_zero() = u64(7) / 0 + u64(7) % 0

// CHECK: prop @float() = 3.0
prop @float() = f64(1.5) * 2.0

// CHECK: prop @cast() = 0
prop @cast() = u64(f64(-1.5))

// CHECK: prop @same_cast(m: u64) = m
prop @same_cast(m: u64) = u64(m)

// CHECK: prop @table() = 8
prop @table() = lookup(u64(1), 4, 8)

// CHECK: prop @neutral(m: u64) = m
prop @neutral(m: u64) = ceildiv((m + 0) * 1 / 1 - 0, 1)

// CHECK: prop @absorbing() = 0
prop @absorbing(m: u64, n: u64, k: u64) = m * 0 + (n & 0) + k % 1

// CHECK: prop @regroups(m: u64) = m * 32 + 3
prop @regroups(m: u64) = m * 4 * 8 + 1 + 2

// CHECK: pred @constant_goes_right(m: u64) = m > 4
pred @constant_goes_right(m: u64) = 4 < m

// CHECK: pred @least() = true
pred @least(m: u64) = m >= 0

// CHECK: pred @greatest() = false
pred @greatest(i: i64) = i > 9223372036854775807

// CHECK: pred @itself() = true
pred @itself(m: u64) = m <= m

// CHECK: pred @flag(a: bool) = !a
pred @flag(a: bool) = a == false

// CHECK: pred @one_member(t: Color) = t == Blue
pred @one_member(t: Color) = t in {Blue}

// CHECK: pred @no_members() = false
pred @no_members(m: u64) = m in {}

// CHECK: prop @known_condition(n: u64) = n
prop @known_condition(m: u64, n: u64) = select(false, m, n)

// CHECK: prop @equal_arms(m: u64) = m
prop @equal_arms(a: bool, m: u64) = select(a, m, m)

// Zero is not the least signed value.
// CHECK: pred @signed_zero(i: i64) = i >= 0
pred @signed_zero(i: i64) = i >= 0

// CHECK: pred @nan_differs_from_itself(x: f64) = x == x
pred @nan_differs_from_itself(x: f64) = x == x

// Infinity times zero is NaN, and -0.0 + 0.0 is 0.0.
// CHECK: prop @float_zero(x: f64) = x * 0.0
prop @float_zero(x: f64) = x * 0.0

// CHECK: prop @float_sum(x: f64) = x + 0.0
prop @float_sum(x: f64) = x + 0.0

// CHECK: prop @rounds_down(m: u64) = m / 4 * 4
prop @rounds_down(m: u64) = m / 4 * 4

// CHECK: prop @remainder_by_zero(m: u64) = m % 0
prop @remainder_by_zero(m: u64) = m % 0
