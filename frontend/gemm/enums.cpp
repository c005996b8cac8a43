// The names of the problem's enums, in the order of their enumerators. They are never destroyed, as a background
// compile may outlive main.
#include "predjit/problem.hpp"

namespace predjit {
namespace {

const EnumType& names(const char* type, std::initializer_list<std::string_view> values) {
  return *new EnumType(EnumType::dense(type, values));
}

}  // namespace

const EnumType& enumType(DataType) {
  static const EnumType& kType = names("DataType", {"None",
                                                    "Float",
                                                    "Double",
                                                    "ComplexFloat",
                                                    "ComplexDouble",
                                                    "Half",
                                                    "Int8x4",
                                                    "Int32",
                                                    "BFloat16",
                                                    "Int8",
                                                    "XFloat32",
                                                    "Float8",
                                                    "BFloat8",
                                                    "Float8BFloat8",
                                                    "BFloat8Float8",
                                                    "Int64",
                                                    "Float8_fnuz",
                                                    "BFloat8_fnuz",
                                                    "Float8BFloat8_fnuz",
                                                    "BFloat8Float8_fnuz",
                                                    "Float6",
                                                    "BFloat6",
                                                    "Float4",
                                                    "E8",
                                                    "E5M3",
                                                    "Int4"});
  return kType;
}

const EnumType& enumType(Transpose) {
  static const EnumType& kType = names("Transpose", {"N", "T", "C"});
  return kType;
}

const EnumType& enumType(Activation) {
  static const EnumType& kType =
      names("Activation", {"None", "Abs", "Clippedrelu", "Exp", "Gelu", "Geluscaling", "Leakyrelu", "Relu", "Sigmoid",
                           "Tanh", "Dgelu", "Silu", "Swish", "Clamp", "Drelu", "All", "Hipblaslt_all"});
  return kType;
}

const EnumType& enumType(Metric) {
  static const EnumType& kType = names("Metric", {"DeviceEfficiency", "Auto", "CUEfficiency", "ExperimentalGrid",
                                                  "ExperimentalDTree", "ExperimentalStreamK", "ExperimentalMLP"});
  return kType;
}

const EnumType& enumType(KernelLanguage) {
  static const EnumType& kType = names("KernelLanguage", {"Any", "Assembly", "Source"});
  return kType;
}

const EnumType& enumType(ArithmeticUnit) {
  static const EnumType& kType = names("ArithmeticUnit", {"Any", "MFMA", "VALU"});
  return kType;
}

const EnumType& enumType(ScaleMode) {
  static const EnumType& kType = names("ScaleMode", {"None", "Scalar", "Vector", "Block"});
  return kType;
}

const EnumType& enumType(BiasSource) {
  static const EnumType& kType = names("BiasSource", {"A", "B", "C", "D"});
  return kType;
}

const EnumType& enumType(Int4Encoding) {
  static const EnumType& kType = names("Int4Encoding", {"Signed", "UnsignedBias8"});
  return kType;
}

const EnumType& enumType(FusedA2A) {
  static const EnumType& kType = names("FusedA2A", {"Disabled", "GemmA2A", "A2AGemm"});
  return kType;
}

}  // namespace predjit
