#include "cli/first_rank.hpp"

namespace kola::cli {

void on_first_rank(const Communicator& ranks, const std::function<void()>& work) {
  detail::collectively(ranks, [&] {
    if (ranks.rank() == 0) work();
  });
}

HostValues scatter(const Communicator& ranks, const HostValues& whole, const Starts& starts) {
  const bool real = detail::on_any_rank(ranks, ranks.rank() == 0 && std::holds_alternative<std::vector<double>>(whole));
  const HostValues none = real ? HostValues() : std::vector<std::complex<double>>();
  return std::visit([&](const auto& values) -> HostValues { return scatter(ranks, values, starts); },
                    ranks.rank() == 0 ? whole : none);
}

HostValues gather(const Communicator& ranks, HostValues part) {
  if (ranks.size() == 1) return part;
  return std::visit(
      [&](auto& values) -> HostValues {
        using Values = std::decay_t<decltype(values)>;
        detail::Mail<typename Values::value_type> letter;
        letter[0] = std::move(values);
        const auto parts = detail::deliver(ranks, letter);
        Values whole;
        on_first_rank(ranks, [&] {
          for (const auto& [rank, items] : parts) whole.insert(whole.end(), items.begin(), items.end());
        });
        return whole;
      },
      part);
}

}  // namespace kola::cli
