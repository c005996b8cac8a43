field m: u64
field n: u64
field a: bool

// CHECK: solution 0
// CHECK: solution 1
solution 0
solution 1

// What every row tests joins the guard. A row that never passes has no say.
// CHECK: node 0 euclidean {
// CHECK:   guard n > 0 && a
// CHECK:   keys m
// CHECK:   0: when m % 4 == 0 -> solution 0
// CHECK:   1: when false -> solution 1
// CHECK:   2: when true -> solution 1
// CHECK:   table {
// CHECK:     [64] -> 0
// CHECK:     [128] -> 2
// CHECK:   }
// CHECK: }
node 0 euclidean {
  guard n > 0
  keys m
  0: when a && m % 4 == 0 -> solution 0
  1: when false -> solution 1
  2: when a -> solution 1
  table {
    [64] -> 0
    [128] -> 2
  }
}

// One row lacks the test.
// CHECK: node 1 list {
// CHECK:   when a && m > 4 -> solution 0
// CHECK:   when m > 8 -> solution 1
// CHECK: }
node 1 list {
  when a && m > 4 -> solution 0
  when m > 8 -> solution 1
}

// These rows are not a table.
// CHECK: node 2 in_order {
// CHECK:   when a && m > 4 -> node 0
// CHECK:   when a -> node 1
// CHECK: }
node 2 in_order {
  when a && m > 4 -> node 0
  when a -> node 1
}
