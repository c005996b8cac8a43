field m: u64
field n: u64
field a: bool

// CHECK: solution 0
// CHECK: solution 1
solution 0
solution 1

// The path proves a, m >= 64 and n % 8 == 0, and the guard adds m < 100.
// CHECK: node 0 list {
// CHECK:   guard true && m < 100
// CHECK:   when true && true && true -> solution 0
// CHECK:   when false || !true -> solution 1
// CHECK:   when m > 80 && n % 16 == 0 -> solution 1
// CHECK: }
node 0 list {
  guard a && m < 100
  when m > 16 && n % 4 == 0 && m < 200 -> solution 0
  when m < 8 || !a -> solution 1
  when m > 80 && n % 16 == 0 -> solution 1
}

// Two paths lead here, and only one of them proves a.
// CHECK: node 1 list {
// CHECK:   when a -> solution 0
// CHECK: }
node 1 list {
  when a -> solution 0
}

// An earlier row may match and yet yield nothing, so its test is not known to be false.
// CHECK: node 2 in_order {
// CHECK:   when a && m >= 64 && n % 8 == 0 -> node 0
// CHECK:   when a -> node 1
// CHECK:   when !a -> node 1
// CHECK: }
node 2 in_order {
  when a && m >= 64 && n % 8 == 0 -> node 0
  when a -> node 1
  when !a -> node 1
}
