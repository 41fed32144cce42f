// How this build stores a matrix of B×B node blocks for products. Both layouts offer:
//
//   Layout(context, nodes, B, renumber, stages, order)  for the owned columns of a graph that outlives it
//   load<B>(blocks)             takes the values blocks(node, entry, a, b)
//   load_csr<B>(values)         takes values in CSR's order, which must outlive it
//   unpack<B>(values)           writes its copy of those back
//   unload()                    lends the room of the values to others until the next load
//   start_product<B>(x, stage)  queues what must precede rows<B>(x), for one stage or for all
//   bytes()                     the memory that it holds
//   has_long_rows()             whether start_product does anything
//   rows<B>(x)                  a functor (thread, store) for nodes × threads_per_node threads
#pragma once

#include "sparse/spmv/row_layout.hpp"
#include "sparse/spmv/sliced_layout.hpp"

namespace kola::detail {

template <class Value>
using Layout = std::conditional_t<takes_gpu_paths, SlicedLayout<Value>, RowLayout<Value>>;

}  // namespace kola::detail
