/* The tests of ticklet.hpp, as one translation unit, since each one takes seconds to compile. */
#include "bindings.hpp"
#include "endings.hpp"
#include "handlers.hpp"
#include "rewind.hpp"

#if TK_PRIVATE_THROWS_TO_UNWIND
#include "exceptions.hpp"
#else
#include "no_exceptions.hpp"
#endif

int main() { /* NOLINT(bugprone-exception-escape): that fails the test, as it should */
    return run_tests();
}
