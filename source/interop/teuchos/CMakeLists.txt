add_library(kola_teuchos configuration_file.cpp parameter_list.cpp settings.cpp)
kola_library(kola_teuchos teuchos HOST_ONLY)
target_link_libraries(kola_teuchos PUBLIC kola_host kola::teuchos_parameter_list)
