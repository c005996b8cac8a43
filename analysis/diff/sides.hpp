// The two sides of a comparison, as the user names them.
#pragma once

#include "analysis/diff/diff.hpp"
#include "analysis/session.hpp"

namespace predjit::analysis {

struct Side {
  /// `all` has the settings of both sides, with this one's on top. `own` has the device fields that are this one's.
  Side(std::string path, Settings all, Value::Map own)
      : settings(std::move(all)), ownDevice(std::move(own)), session(std::move(path), settings) {}
  Side(const Side&) = delete;
  Side& operator=(const Side&) = delete;

  /// A side's own device wins even over a case's, as there would be nothing to compare otherwise.
  const Selector& selectorFor(const workload::Entry& entry);

  Settings settings;
  Value::Map ownDevice;
  Session session;
};

/// What the settings leave open is tried with each device that either library names. Of `read`, only a workspace
/// applies. Throws if there is nothing to compare.
Diff diffTunedSizes(Side& before, Side& after, const workload::ReadOptions& read, const Progress& progress = {});

}  // namespace predjit::analysis
