// TruePred and FalsePred in And, Or and select.

// CHECK: pred @and_true(a: bool, b: bool) = a && b
pred @and_true(a: bool, b: bool) = a && true && b

// CHECK: pred @and_false() = false
pred @and_false(a: bool) = a && false

// CHECK: pred @or_false(a: bool) = a
pred @or_false(a: bool) = false || a

// CHECK: pred @or_true() = true
pred @or_true(a: bool) = a || true

// CHECK: pred @only_identities() = true
pred @only_identities() = true && true

// CHECK: pred @labelled(a: bool) = a
pred @labelled(a: bool) = #TruePred {true} && a

// CHECK: pred @from_below(a: bool) = a
pred @from_below(a: bool, b: bool) = a && (b || true)

// CHECK: pred @select_or(a: bool, b: bool) = a || b
pred @select_or(a: bool, b: bool) = select(a, true, b)

// CHECK: pred @select_and(a: bool, b: bool) = a && b
pred @select_and(a: bool, b: bool) = select(a, b, false)

// CHECK: pred @select_not(m: u64, b: bool) = m >= 4 && b
pred @select_not(m: u64, b: bool) = select(m < 4, false, b)

// CHECK: pred @select_implies(a: bool, b: bool) = !a || b
pred @select_implies(a: bool, b: bool) = select(a, b, true)

// CHECK: pred @no_constants(a: bool, b: bool, c: bool, d: bool) = select(a, b, c) && d
pred @no_constants(a: bool, b: bool, c: bool, d: bool) = select(a, b, c) && d

// CHECK: prop @numbers(a: bool) = select(a, 1, 0)
prop @numbers(a: bool) = select(a, 1, 0)
