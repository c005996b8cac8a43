# A small library in hipBLASLt's dialect, written for predjit's examples. Its kernels do not exist.
# This is the master: it routes a problem by device, transposes and types to one of two children.
solutions: []
library:
  type: Hardware
  rows:
    - predicate: {type: AMDGPU, value: {type: Processor, value: gfx942}}
      library:
        type: ProblemMap
        property: {type: OperationIdentifier}
        map:
          Contraction_l_Alik_Bljk_Cijk_Dijk:
            type: Problem
            rows:
              - predicate:
                  type: And
                  value:
                    - {type: TypesEqual, value: [Half, Half, Half, Half, Half]}
                    - {type: HighPrecisionAccumulate, value: true}
                    - {type: UseBias, value: 1}
                library: {type: Placeholder, value: TensileLibrary_HH_Bias_TN_gfx942}
          Contraction_l_Ailk_Bljk_Cijk_Dijk:
            type: Problem
            rows:
              - predicate:
                  type: And
                  value:
                    - {type: TypesEqual, value: [Half, Half, Half, Half, Half]}
                    - {type: HighPrecisionAccumulate, value: true}
                    - {type: UseBias, value: 0}
                library: {type: Placeholder, value: TensileLibrary_HH_NN_gfx942}
