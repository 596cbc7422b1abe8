#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <array>
#include <exception>
#include <memory>

#include "core/io/formats/rows.h"

namespace asnmf {

// The pipeline behind RowSource::readInBlocks. `next()` gives each block in turn, then null. Blocks are
// parsed concurrently, and `finish(block, deliver)` gets them in order, each with the delivery that `read`
// gave.
template <class Next, class Finish>
void runBlockPipeline(const Next& next, const BlockReader& read, const Finish& finish) {
  struct Token {
    decltype(next()) block;
    std::function<void()> deliver;
  };
  // Owned here, because a cancelled pipeline does not free the tokens in flight.
  std::array<Token, 12> tokens;
  std::size_t count = 0;
  std::exception_ptr failure;  // A fault in an earlier row is told first, whatever the number of threads.
  const auto produce = [&](tbb::flow_control& flow) {
    Token& token = tokens[count++ % tokens.size()];
    try {
      token.block = next();
    } catch (const Error&) {
      failure = std::current_exception();
    }
    if (!token.block) flow.stop();
    return &token;
  };
  const auto parse = [&](Token* token) {
    token->deliver = read(*token->block);
    return token;
  };
  const auto consume = [&](Token* token) {
    Token done = std::move(*token);
    finish(std::move(done.block), done.deliver);
  };
  tbb::this_task_arena::isolate([&] {
    using Mode = tbb::filter_mode;
    tbb::parallel_pipeline(tokens.size(), tbb::make_filter<void, Token*>(Mode::serial_in_order, produce) &
                                              tbb::make_filter<Token*, Token*>(Mode::parallel, parse) &
                                              tbb::make_filter<Token*, void>(Mode::serial_in_order, consume));
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace asnmf
