field m: u64
field n: u64
field a: bool

// CHECK: solution 0
// CHECK: solution 1
solution 0
solution 1

// It can yield nothing, so it goes with the row that leads to it.
node 0 list {
  guard false
  when a -> solution 0
}

// Only a dead row leads here.
node 1 list {
  when a -> solution 1
}

// A failing entry may steer the search, so a table keeps it.
// CHECK: node 0 euclidean {
// CHECK:   keys m
// CHECK:   0: when false -> solution 0
// CHECK:   1: when a -> solution 1
// CHECK:   table {
// CHECK:     [64] -> 0
// CHECK:     [128] -> 1
// CHECK:   }
// CHECK: }
node 2 euclidean {
  keys m
  0: when false -> solution 0
  1: when a -> solution 1
  table {
    [64] -> 0
    [128] -> 1
  }
}

// A model names rows by their position, so they all stay although no entry names them.
// CHECK: node 1 first_tree {
// CHECK:   keys 0
// CHECK:   0: when false -> solution 0
// CHECK:   1: when a -> solution 1
// CHECK:   table {}
// CHECK:   model [0]
// CHECK: }
node 3 first_tree {
  keys 0
  0: when false -> solution 0
  1: when a -> solution 1
  table {}
  model [0]
}

// A row after a catch-all stays, as the catch-all may yield nothing.
// CHECK: node 2 in_order {
// CHECK:   when true -> node 0
// CHECK:   when true -> node 1
// CHECK:   when n > 4 -> solution 0
// CHECK: }
node 4 in_order {
  when a -> node 0
  when false -> node 1
  when true -> node 2
  when true -> node 3
  when n > 4 -> solution 0
}
