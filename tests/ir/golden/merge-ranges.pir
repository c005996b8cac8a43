// Comparisons of one integer with constants.

enum Color: u8 {Red, Green, Blue, Black}

// CHECK: pred @tighter(m: u64, a: bool) = m >= 9 && a
pred @tighter(m: u64, a: bool) = m >= 4 && a && m > 8

// CHECK: pred @looser(m: u64) = m < 8
pred @looser(m: u64) = m < 4 || m < 8

// CHECK: pred @both_ends(m: u64) = m >= 4 && m <= 99
pred @both_ends(m: u64) = m >= 4 && m < 100 && m < 200

// CHECK: pred @point(m: u64) = m == 4
pred @point(m: u64) = m >= 4 && m <= 4

// CHECK: pred @empty() = false
pred @empty(m: u64) = m > 8 && m < 4

// CHECK: pred @everything() = true
pred @everything(m: u64) = m > 4 || m < 8

// CHECK: pred @signed(i: i64) = i >= -2
pred @signed(i: i64) = i > -5 && i >= -2

// CHECK: pred @across_zero(i: i64) = i == 0
pred @across_zero(i: i64) = i < 1 && i > -1

// CHECK: pred @past_the_end() = false
pred @past_the_end(m: u64, a: bool) = m > 18446744073709551615 && a

// CHECK: pred @set(t: Color) = t in {Red, Blue}
pred @set(t: Color) = t == Red || t == Blue

// CHECK: pred @intersection(t: Color) = t in {Red, Blue}
pred @intersection(t: Color) = t in {Red, Green, Blue} && t != Green

// CHECK: pred @exclusion(t: Color) = !(t in {Red, Blue})
pred @exclusion(t: Color) = t != Red && t != Blue

// CHECK: pred @already_least(m: u64) = m >= 4 && m < 100
pred @already_least(m: u64) = m >= 4 && m < 100

// CHECK: pred @other_field(m: u64, n: u64) = m >= 4 && n >= 8
pred @other_field(m: u64, n: u64) = m >= 4 && n >= 8

// CHECK: pred @gap(m: u64) = m < 100 || m > 200
pred @gap(m: u64) = m < 100 || m > 200

// CHECK: pred @large_values(m: u64) = m == 100 || m == 200
pred @large_values(m: u64) = m == 100 || m == 200

// CHECK: pred @float(x: f64) = x >= 4.0 && x >= 8.0
pred @float(x: f64) = x >= 4.0 && x >= 8.0

// Only an unsigned value has a set of small values, although the least signed ones are numbered like them.
// CHECK: pred @least_signed(i: i64) = i != -9223372036854775807 && i != -9223372036854775805
pred @least_signed(i: i64) = i != -9223372036854775807 && i != -9223372036854775805
