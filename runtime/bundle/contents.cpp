#include "runtime/bundle/contents.hpp"

#include <algorithm>

#include "frontend/format/reader.hpp"
#include "frontend/gemm/device.hpp"

namespace predjit::runtime::bundle {
namespace {

Section sectionFrom(const Value& value) {
  const std::vector<Section> one = unpacked<Section>(value.asString());
  if (one.size() != 1) refuseAsDamaged("a reference to a part has the wrong size");
  return one[0];
}

}  // namespace

std::string Directory::encode() const {
  Value::Map fields{{"arch", device.arch}};
  for (const frontend::DeviceField& field : frontend::deviceFields()) {
    if (device.*field.member != 0) fields.emplace_back(field.name, device.*field.member);
  }
  return frontend::toMsgpack(
      Value::Map{{"release", release},
                 {"build", buildStamp},
                 {"digest", sourceDigest},
                 {"profile", nameOf(library.profile)},
                 {"architectures", Value::List(library.architectures.begin(), library.architectures.end())},
                 {"distance", distance},
                 {"overrides", overrides},
                 {"device", fields},
                 {"cpu", static_cast<uint32_t>(cpu)},
                 {"omission", omission},
                 {"hasCode", hasCode},
                 {"solutions", solutions},
                 {"names", names},
                 {"entries", packed(entries)}});
}

Directory Directory::decode(std::string_view bytes) {
  const Value map = frontend::decode(bytes);
  Directory directory{.release = map.at("release").asString(),
                      .buildStamp = map.at("build").asString(),
                      .sourceDigest = map.at("digest").asString(),
                      .library = {.profile = frontend::profileNamed(map.at("profile").asString())},
                      .distance = map.at("distance").asString(),
                      .device = frontend::deviceFrom(map.at("device")),
                      .cpu = static_cast<jit::Cpu>(map.at("cpu").asUnsigned()),
                      .omission = map.at("omission").asString(),
                      .hasCode = map.at("hasCode").asBool(),
                      .solutions = map.at("solutions").asUnsigned(),
                      .names = map.at("names").asString(),
                      .entries = unpacked<Section>(map.at("entries").asString())};
  if (const Value* text = map.find("overrides")) directory.overrides = text->asString();
  for (const Value& name : map.at("architectures").asList()) directory.library.architectures.push_back(name.asString());
  if (directory.entries.empty()) refuseAsDamaged("it has no files");
  return directory;
}

bool StoredPlan::serves(Query wanted, const frontend::Context& context) const {
  const auto* actual = reinterpret_cast<const uint8_t*>(&context);
  for (size_t i = 0; i < sizeof context; ++i) {
    if (mask[i] != 0 && actual[i] != values[i]) return false;
  }
  return query == static_cast<uint64_t>(wanted);
}

std::string Entry::encode() const {
  return frontend::toMsgpack(Value::Map{{"ir", packed<Section>({ir})},
                                        {"indices", packed<Section>({indices})},
                                        {"blocks", packed(recordBlocks)},
                                        {"starts", packed(blockStarts)},
                                        {"plans", packed(plans)},
                                        {"profile", profile}});
}

Entry Entry::decode(std::string_view bytes, bool withPlans) {
  const Value map = frontend::decode(bytes);
  Entry entry{sectionFrom(map.at("ir")), sectionFrom(map.at("indices")), unpacked<Section>(map.at("blocks").asString()),
              unpacked<uint32_t>(map.at("starts").asString())};
  if (entry.blockStarts.size() != entry.recordBlocks.size() || !std::ranges::is_sorted(entry.blockStarts))
    refuseAsDamaged("the blocks of a file's records are out of order");
  if (const Value* profile = map.find("profile")) entry.profile = profile->asString();
  if (withPlans) entry.plans = unpacked<StoredPlan>(map.at("plans").asString());
  return entry;
}

}  // namespace predjit::runtime::bundle
