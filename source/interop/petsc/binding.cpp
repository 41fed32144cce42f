#include "interop/petsc/binding.hpp"

#include <petsc/private/petscimpl.h>

#include <regex>
#include <sstream>

namespace kola::petsc {
namespace {

std::string spelt_as_key(kola_solver* solver, std::string name) {
  if (std::smatch parts; std::regex_match(name, parts, std::regex("split[._]([0-9]+)[._](.*)")))
    return "split." + parts.str(1) + "." + spelt_as_key(solver, parts.str(2));
  const char* value = nullptr;
  const std::size_t underscore = name.find('_');
  if (kola_solver_get(solver, name.c_str(), &value) == KOLA_SUCCESS || underscore == std::string::npos) return name;
  std::string dotted = name;
  dotted[underscore] = '.';
  return kola_solver_get(solver, dotted.c_str(), &value) == KOLA_SUCCESS ? dotted : name;
}

}  // namespace

PetscErrorCode checked(kola_status status) {
  if (status == KOLA_SUCCESS || status == KOLA_NOT_CONVERGED) return success;
  const PetscErrorCode code = status == KOLA_OUT_OF_MEMORY  ? PETSC_ERR_MEM
                              : status == KOLA_OPTION_ERROR ? PETSC_ERR_USER_INPUT
                                                            : PETSC_ERR_LIB;
  SETERRQ(PETSC_COMM_SELF, code, "%s", kola_last_error());
}

PetscErrorCode read_settings(PetscObject owner, Settings& settings) {
  const std::string start = std::string("-") + (owner->prefix != nullptr ? owner->prefix : "") + "kola_";
  char* all = nullptr;
  PetscCall(PetscOptionsGetAll(owner->options, &all));
  std::istringstream words(all);
  PetscCall(PetscFree(all));
  for (std::string word; words >> word;) {
    if (word.compare(0, start.size(), start) != 0) continue;
    const char* value = nullptr;
    PetscBool is_set = PETSC_FALSE;
    PetscCall(PetscOptionsFindPair(owner->options, nullptr, word.c_str(), &value, &is_set));
    if (is_set) settings[word.substr(start.size())] = value != nullptr && *value != '\0' ? value : "true";
  }
  return success;
}

PetscErrorCode apply_settings(kola_solver* solver, const Settings& settings) {
  for (const auto& [name, value] : settings)
    PetscCall(checked(kola_solver_set(solver, spelt_as_key(solver, name).c_str(), value.c_str())));
  return success;
}

PetscErrorCode print(PetscViewer viewer, const std::string& text) {
  PetscBool takes_text = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompare(object(viewer), PETSCVIEWERASCII, &takes_text));
  std::istringstream lines(text);
  for (std::string line; takes_text && std::getline(lines, line);)
    PetscCall(PetscViewerASCIIPrintf(viewer, "  %s\n", line.c_str()));
  return success;
}

}  // namespace kola::petsc
