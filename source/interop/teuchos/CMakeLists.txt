add_library(kola_teuchos configuration_file.cpp parameter_list.cpp settings.cpp)
kola_library(kola_teuchos teuchos HOST_ONLY)
target_link_libraries(kola_teuchos PUBLIC kola_host kola::teuchos_parameter_list)
# The validators of Teuchos 13 are not valid C++20. A Teuchos that needs a later standard raises this by itself.
set_target_properties(kola_teuchos PROPERTIES CXX_STANDARD 17)
