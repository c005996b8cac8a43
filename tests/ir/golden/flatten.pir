// Nested And and nested Or become one node, in the same order.

// CHECK: pred @left(a: bool, b: bool, c: bool) = a && b && c
pred @left(a: bool, b: bool, c: bool) = (a && b) && c

// CHECK: pred @deep(a: bool, b: bool, c: bool, d: bool) = a || b || c || d
pred @deep(a: bool, b: bool, c: bool, d: bool) = a || (b || (c || d))

// CHECK: pred @one_operand(a: bool) = a
pred @one_operand(a: bool) = all(any(a))

// CHECK: pred @empty_and() = true
pred @empty_and() = all()

// CHECK: pred @empty_or() = false
pred @empty_or() = any()

// CHECK: pred @mixed(a: bool, b: bool, c: bool) = a && (b || c)
pred @mixed(a: bool, b: bool, c: bool) = a && (b || c)

// CHECK: pred @under_not(a: bool, b: bool, c: bool) = a && !(b && c)
pred @under_not(a: bool, b: bool, c: bool) = a && !(b && c)

// CHECK: pred @under_label(a: bool, b: bool, c: bool) = a && #Both {b && c}
pred @under_label(a: bool, b: bool, c: bool) = a && #Both {b && c}
