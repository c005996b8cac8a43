# Half-precision NN kernels. None takes a bias, and all need k to be a multiple of 8. Keys are [m, n, batch, k].
solutions:
  - index: 4
    name: Cijk_Ailk_Bljk_HHS_MT128x128x32
    kernelName: Cijk_Ailk_Bljk_HHS_MT128x128x32
    libraryLogicIndex: 0
    problemType: &type
      {operationIdentifier: Contraction_l_Ailk_Bljk_Cijk_Dijk, transA: false, transB: false,
       aType: Half, bType: Half, cType: Half, dType: Half, computeType: Float, useBias: 0, groupedGemm: false}
    hardwarePredicate: &gfx942 {type: AMDGPU, value: {type: Processor, value: gfx942}}
    problemPredicate:
      type: And
      value:
        - &common
          type: And
          value:
            - {type: OperationIdentifierEqual, value: Contraction_l_Ailk_Bljk_Cijk_Dijk}
            - {type: TypesEqual, value: [Half, Half, Half, Half, Half]}
            - {type: HighPrecisionAccumulate, value: true}
            - {type: UseBias, value: 0}
        - {type: BoundSizeMultiple, index: -1, value: 32}
        - {type: BufferStoreOffsetLimitCheck, value: 128}
    sizeMapping: {macroTile: [128, 128, 1], depthU: 32, globalSplitU: 1, workspaceSizePerElemC: 4}
  - index: 5
    name: Cijk_Ailk_Bljk_HHS_MT64x64x16
    kernelName: Cijk_Ailk_Bljk_HHS_MT64x64x16
    libraryLogicIndex: 1
    problemType: *type
    hardwarePredicate: *gfx942
    problemPredicate:
      type: And
      value:
        - *common
        - {type: BoundSizeMultiple, index: -1, value: 8}
        - {type: BufferStoreOffsetLimitCheck, value: 64}
    sizeMapping: {macroTile: [64, 64, 1], depthU: 16, globalSplitU: 1, workspaceSizePerElemC: 4}
library:
  type: Problem
  rows:
    - predicate: {type: TruePred}
      library:
        type: Matching
        distance: GridBased
        properties:
          - {type: FreeSizeA, index: 0}
          - {type: FreeSizeB, index: 0}
          - {type: BatchSize, index: 0}
          - {type: BoundSize, index: 0}
        table:
          - {key: [512, 512, 1, 512], index: 5}
          - {key: [4096, 4096, 1, 256], index: 5}
          - {key: [4096, 4096, 1, 4096], index: 4}
