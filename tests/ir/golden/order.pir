// Operands sort by (type, index, value), with TruePred last.

// CHECK: pred @by_type(b: bool, a: bool) = #Beta {b} && #Size {a}
pred @by_type(a: bool, b: bool) = #Size {a} && #Beta {b}

// CHECK: pred @by_index(b: bool, a: bool) = #Size(index=0, value=8) {b} && #Size(index=1, value=2) {a}
pred @by_index(a: bool, b: bool) = #Size(index=1, value=2) {a} && #Size(index=0, value=8) {b}

// CHECK: pred @by_value(b: bool, a: bool) = #Size(9) {b} || #Size(10) {a}
pred @by_value(a: bool, b: bool) = #Size(10) {a} || #Size(9) {b}

// CHECK: pred @absent_first(b: bool, a: bool) = #Size(4) {b} && #Size(index=0) {a}
pred @absent_first(a: bool, b: bool) = #Size(index=0) {a} && #Size(4) {b}

// CHECK: pred @lists(b: bool, a: bool) = #Types([Half]) {b} && #Types([Half, Half]) {a}
pred @lists(a: bool, b: bool) = #Types([Half, Half]) {a} && #Types([Half]) {b}

// CHECK: pred @true_last(a: bool) = #Zebra {a} && #TruePred {true}
pred @true_last(a: bool) = #TruePred {true} && #Zebra {a}

// CHECK: pred @bare_true_last(a: bool, b: bool) = (a || b) && true
pred @bare_true_last(b: bool, a: bool) = true && (b || a)

// CHECK: pred @by_field_name(m: u64, n: u64) = m > 4 && n > 4
pred @by_field_name(n: u64, m: u64) = n > 4 && m > 4

// CHECK: pred @sorted(a: bool, b: bool) = a && b
pred @sorted(a: bool, b: bool) = a && b

// CHECK: pred @not_a_junction(n: u64, m: u64, k: u64) = n + m > k
pred @not_a_junction(n: u64, m: u64, k: u64) = n + m > k
