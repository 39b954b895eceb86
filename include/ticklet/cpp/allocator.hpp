/* Standard containers in a world's heap, so that they rewind with it. */
#ifndef TICKLET_CPP_ALLOCATOR_HPP
#define TICKLET_CPP_ALLOCATOR_HPP

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

#include "world.hpp"

namespace tk {

/* Allocates with tk_alloc. When the heap is full, on_error hears, and then it throws
 * std::bad_alloc, or with no exceptions ends the program. */
template <class T> class allocator {
  public:
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    allocator(tk_world *owner) noexcept : world_(owner) {
    }

    allocator(const world_ref &owner) noexcept : world_(owner) {
    }

    allocator(self running) noexcept : world_(running.world()) {
    }

    template <class Other>
    allocator(const allocator<Other> &other) noexcept : world_(other.world()) {
    }

    T *allocate(std::size_t count) {
        static_assert(alignof(T) <= alignof(std::max_align_t),
                      "the type needs more alignment than the world's heap gives");
        void *block = tk_alloc(world_, count > SIZE_MAX / sizeof(T) ? SIZE_MAX : count * sizeof(T));
        if (!block) {
#if TK_PRIVATE_EXCEPTIONS
            throw std::bad_alloc();
#else
            std::abort();
#endif
        }
        return static_cast<T *>(block);
    }

    void deallocate(T *block, std::size_t) noexcept {
        tk_free(world_, block);
    }

    tk_world *world() const noexcept {
        return world_;
    }

    template <class Other> bool operator==(const allocator<Other> &other) const noexcept {
        return world_ == other.world();
    }

    template <class Other> bool operator!=(const allocator<Other> &other) const noexcept {
        return world_ != other.world();
    }

  private:
    tk_world *world_;
};

template <class T> using vector = std::vector<T, allocator<T>>;
using string = std::basic_string<char, std::char_traits<char>, allocator<char>>;

} // namespace tk

#endif
