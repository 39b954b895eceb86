/* Exact durations from std::chrono. */
#ifndef TICKLET_CPP_DURATION_HPP
#define TICKLET_CPP_DURATION_HPP

#include <chrono>
#include <cstdint>
#include <numeric>
#include <ratio>
#include <type_traits>

#include "../ticklet.h"

namespace tk {

using jiffies = std::chrono::duration<std::int64_t, std::ratio<1, TK_JIFFIES_PER_SECOND>>;

/* A tk_duration that std::chrono's durations convert to. Nothing is rounded: what does not fit is
 * an invalid duration, which every call refuses. */
struct duration : tk_duration {
    constexpr duration() noexcept : tk_duration{0, 0} {
    }

    constexpr duration(tk_duration time) noexcept : tk_duration(time) {
    }

    template <class Rep, class Period>
    constexpr duration(std::chrono::duration<Rep, Period> time) noexcept : tk_duration{0, 0} {
        static_assert(std::is_integral_v<Rep>,
                      "a duration must be exact: write 1500ms for 1.5s, or use std::chrono::round");
        using unit = std::ratio_divide<Period, jiffies::period>;
        if (time < time.zero()) {
            num = TK_PRIVATE_NEGATIVE;
        } else {
            assign(static_cast<std::uint64_t>(time.count()), unit::num, unit::den);
        }
    }

  private:
    constexpr void assign(std::uint64_t count, std::uint64_t unit_num, std::uint64_t unit_den) {
        constexpr std::uint64_t most = TK_PRIVATE_U32_MAX;
        std::uint64_t factor = std::gcd(count, unit_den);
        count /= factor;
        unit_den /= factor;
        if (count > most / unit_num || unit_den > most) {
            bool too_long = count / unit_den > TK_MAX_JIFFIES / unit_num;
            num = too_long ? TK_PRIVATE_TOO_LONG : TK_PRIVATE_TOO_FINE;
        } else {
            num = static_cast<std::uint32_t>(count * unit_num);
            den = static_cast<std::uint32_t>(unit_den);
        }
    }
};

} // namespace tk

#endif
