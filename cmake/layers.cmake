# The folders of source/. Each may include only from those before it.
set(kola_layers base device parallel vector sparse graph operator assembly krylov precondition direct multigrid block
                solver eigen io gallery interop cli)
