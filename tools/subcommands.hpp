// Each subcommand is a file of its name that defines one of these. main.cpp lists them.
#pragma once

#include "tools/command.hpp"

namespace predjit::tools {

void addSelect(const Command& root);
void addExplain(const Command& root);
void addMap(const Command& root);
void addInfo(const Command& root);
void addEval(const Command& root);
void addDump(const Command& root);
void addCompile(const Command& root);
void addCheck(const Command& root);
void addDiff(const Command& root);
void addRemap(const Command& root);
void addBench(const Command& root);
void addCompletion(const Command& root);
void addManual(const Command& root);

}  // namespace predjit::tools
