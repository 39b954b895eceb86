/* A round dead zone for an analog stick. It lies in this layer because it needs a vector's length.
 */
#include <ticklet/input.h>

tk_vec tk_axes_dead_zone(tk_vec stick, tk_fixed radius) {
    tk_fixed length = tk_vec_length(stick);
    radius = radius > 0 ? radius : 0;
    if (length <= radius || radius >= TK_FIXED_ONE) {
        return tk_vec_of(0, 0);
    }
    tk_fixed reach =
        length < TK_FIXED_ONE ? tk_fixed_div(length - radius, TK_FIXED_ONE - radius) : TK_FIXED_ONE;
    return tk_vec_scale(tk_vec_of(tk_fixed_div(stick.x, length), tk_fixed_div(stick.y, length)),
                        reach);
}
