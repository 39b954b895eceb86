/* The exception that ends a task. */
#ifndef TICKLET_CPP_UNWINDING_HPP
#define TICKLET_CPP_UNWINDING_HPP

namespace tk {

/* What a wait throws in a task that has ended. It is no std::exception, so that a task's own error
 * handling lets it pass. */
struct unwinding {};

} // namespace tk

#endif
