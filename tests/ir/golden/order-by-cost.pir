// Cheap operands come first.

enum Color: u8 {Red, Green, Blue, Black}

// CHECK: pred @cheap_first(a: bool, k: u64, m: u64, n: u64) = a && k > 4 && m * n > 4
pred @cheap_first(m: u64, n: u64, k: u64, a: bool) = m * n > 4 && k > 4 && a

// CHECK: pred @nested(b: bool, a: bool, m: u64) = b && (a || m > 4)
pred @nested(m: u64, a: bool, b: bool) = (m > 4 || a) && b

// CHECK: pred @table_is_one_load(t: Color, m: u64, n: u64, k: u64) = lookup(t, 1, 2, 3, 4, 5, 6) > 4 && m * n * k > 4
pred @table_is_one_load(m: u64, n: u64, k: u64, t: Color) = m * n * k > 4 && lookup(t, 1, 2, 3, 4, 5, 6) > 4

// CHECK: pred @ties_stay(n: u64, m: u64) = n > 4 && m > 4
pred @ties_stay(n: u64, m: u64) = n > 4 && m > 4
