# The folders of source/, include/kola/ and tests/. Each may include only from those before it.
set(kola_layers base device parallel algebra assembly krylov precondition multigrid block solver io gallery interop cli)
