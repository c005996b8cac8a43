// Tests that one unsigned value is a multiple of constants.

// CHECK: pred @merges(m: u64) = m % 12 == 0
pred @merges(m: u64) = m % 4 == 0 && m % 6 == 0

// CHECK: pred @apart(m: u64, a: bool) = m % 30 == 0 && a
pred @apart(m: u64, a: bool) = m % 2 == 0 && a && m % 3 == 0 && m % 5 == 0

// CHECK: pred @either(m: u64) = m % 4 == 0
pred @either(m: u64) = m % 8 == 0 || m % 4 == 0

// CHECK: pred @neither_divides(m: u64) = m % 4 == 0 || m % 6 == 0
pred @neither_divides(m: u64) = m % 4 == 0 || m % 6 == 0

// CHECK: pred @other_field(m: u64, n: u64) = m % 4 == 0 && n % 6 == 0
pred @other_field(m: u64, n: u64) = m % 4 == 0 && n % 6 == 0

// CHECK: pred @lcm_overflows(m: u64) = m % 3 == 0 && m % 9223372036854775808 == 0
pred @lcm_overflows(m: u64) = m % 3 == 0 && m % 9223372036854775808 == 0

// CHECK: pred @by_zero(m: u64) = m % 0 == 0 && m % 4 == 0
pred @by_zero(m: u64) = m % 0 == 0 && m % 4 == 0

// CHECK: pred @other_remainder(m: u64) = m % 4 == 1 && m % 6 == 0
pred @other_remainder(m: u64) = m % 4 == 1 && m % 6 == 0

// CHECK: pred @signed(i: i64) = i % 4 == 0 && i % 6 == 0
pred @signed(i: i64) = i % 4 == 0 && i % 6 == 0
