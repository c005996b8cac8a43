// Labels go, at every depth, and nothing else changes.

// CHECK: pred @leaf(m: u64) = m % 4 == 0
pred @leaf(m: u64) = #SizeMultiple(index=0, value=4) {m % 4 == 0}

// CHECK: pred @nested(a: bool) = a && true
pred @nested(a: bool) = #Outer {#Inner(1) {a} && #TruePred {true}}

// CHECK: prop @property(m: u64) = m * 2
prop @property(m: u64) = #FreeSizeA(index=0) {m} * 2

// CHECK: pred @does_not_flatten(a: bool, b: bool, c: bool) = (a && b) && c
pred @does_not_flatten(a: bool, b: bool, c: bool) = #And {a && b} && c

// CHECK: pred @unlabelled(a: bool, b: bool) = a || !b
pred @unlabelled(a: bool, b: bool) = a || !b
