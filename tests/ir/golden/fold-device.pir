// BIND: device.cu_count 60
// BIND: query.lists 0

// CHECK: pred @holds(m: u64) = m > 4
pred @holds(context device.cu_count: u32, m: u64) = device.cu_count == 60 && m > 4

// CHECK: pred @fails() = false
pred @fails(context device.cu_count: u32, m: u64) = device.cu_count > 100 && m > 4

// CHECK: pred @chooses(b: bool) = b
pred @chooses(context query.lists: bool, a: bool, b: bool) = select(query.lists, a, b)

// CHECK: prop @computes(m: u64) = m / 120
prop @computes(m: u64, context device.cu_count: u32) = m / (device.cu_count * 2)

// CHECK: pred @settled_label(a: bool) = a
pred @settled_label(context device.cu_count: u32, a: bool) = #CUCount(60) {device.cu_count == 60} && a

// CHECK: pred @open_label(m: u64) = #Tiles {m > 60}
pred @open_label(m: u64, context device.cu_count: u32) = #Tiles {m > device.cu_count}

// What is not bound stays a run-time input.
// CHECK: pred @unbound(context device.arch: u32, m: u64) = device.arch == 906 && m > 4
pred @unbound(context device.arch: u32, m: u64) = device.arch == 906 && m > 4
