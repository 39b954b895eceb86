/* Pip and Maren. Each is a body, seen from three sides, on legs that are drawn by rule. */
#include "art.h"

enum { FROM_FRONT, FROM_SIDE, FROM_BEHIND, VIEWS };

/* clang-format off */
static const char *const pip[VIEWS][23] = {
    {".....cccc.....",
     "....lccccC....",
     "...lcccccCC...",
     "...cccccCCC...",
     ".llcccccccCCC.",
     "cCChhhhhhhhCCC",
     "...hshhsssh...",
     "...ssessesS...",
     "...ssessesS...",
     "...psssssSp...",
     "....ssmmSS....",
     "....aaaaaA....",
     "...caaaaAAC...",
     "..lccccaACCC..",
     "..lccccaACCC..",
     ".lcCcccCaCDCC.",
     ".lcCcckCcCDCC.",
     ".ccCcccCcCDCC.",
     ".ssCcckCcCDSS.",
     "...ccccCcCC...",
     "..lccccCcCCC..",
     "..cccccCcCCC..",
     "..CCCCCDCDDD.."},
    {".....cccc.....",
     "....lccccC....",
     "...lcccccCC...",
     "...cccccCCC...",
     ".llcccccccCCC.",
     "ccCChhhhhhh...",
     "CC.hhhsshss...",
     "...hhssssess..",
     "...hSSsssess..",
     "....SSspsss...",
     ".....SSssm....",
     "...aaaaaaA....",
     "..aAcaaaAA....",
     ".aA.lccccC....",
     ".A..lccccCC...",
     "...lcccccCC...",
     "...lcccccCk...",
     "...lcccccCC...",
     "...ccccccCk...",
     "...ccccccCC...",
     "..lccccccCCC..",
     "..cccccccCCC..",
     "..CCCCCCDDDD.."},
    {".....cccc.....",
     "....lccccC....",
     "...lcccccCC...",
     "...cccccCCC...",
     ".llcccccccCCC.",
     "lccccccccCCCCC",
     ".cccccccCCCCC.",
     "..CCCCCCDDDD..",
     "...hhhhhhhh...",
     "...ShhhhhhS...",
     "....SSSSSS....",
     "....aaaaaA....",
     "...caaaAAAC...",
     "..lccccccCCC..",
     "..lccccccCCC..",
     ".lcCcccccCDCC.",
     ".lcCcccccCDCC.",
     ".ccCcccccCDCC.",
     ".ssCcccccCDSS.",
     "...ccccCcCC...",
     "..lccccCcCCC..",
     "..cccccCcCCC..",
     "..CCCCCDCDDD.."}};

static const char *const maren[VIEWS][30] = {
    {"......hh......",
     ".....hhhH.....",
     ".....HHHH.....",
     "....hhhhhH....",
     "...hhhhhhHH...",
     "...hhssshHH...",
     "...hssssssH...",
     "...hsessesH...",
     "...ssessesS...",
     "...psssssSp...",
     "....ssmmSS....",
     ".....SSSS.....",
     "...aaassaAA...",
     "..aaaaakAAAA..",
     ".aaaaaaAAAAAA.",
     ".aAaaaccAAAAA.",
     ".lcAaccccAACC.",
     ".lcCAccccADCC.",
     ".ccCcccccCDCC.",
     ".ssCwwwwWWDSS.",
     "...cwwwwwWC...",
     "...cwwwwwWC...",
     "..lcwwWWwWCC..",
     "..lcwwWWwWCC..",
     "..lcwwwwwWCC..",
     "..ccwwwwWWCC..",
     ".lccCWWWWCCDC.",
     ".lccCcccCCCDC.",
     ".cccCcccCCCDC.",
     ".CCCDCCCDDDDD."},
    {"...hh.........",
     "..hhhH........",
     "..hhHHhh......",
     "...HhhhhhH....",
     "...hhhhhhhH...",
     "...hhhhhsss...",
     "...hhhsssss...",
     "...Hhssssess..",
     "...HSSsssess..",
     "....SSspsss...",
     ".....SSssm....",
     ".....SSS......",
     "....aaaaA.....",
     "...aaaaaAk....",
     "..aaaaaaAAA...",
     "..aaaaaAAAA...",
     "..AaaccccCA...",
     "...AcccccCC...",
     "....cccccCC...",
     "...wWWWWWww...",
     "...WcccccCw...",
     "...lcccccCw...",
     "..lccccccCww..",
     "..lccccccCww..",
     "..lccCcccCwW..",
     "..cccCcccCwW..",
     ".lcccCcccCCW..",
     ".lccCccccCCC..",
     ".cccCccccCCC..",
     ".CCCDCCCDDDD.."},
    {"......hh......",
     ".....hhhH.....",
     ".....hhHH.....",
     "....hHHHHH....",
     "...hhhhhhHH...",
     "...hhhhhhHH...",
     "...hhhhhhHH...",
     "...hhhhhHHH...",
     "...ShhhhHHS...",
     "....HHHHHH....",
     ".....SSSS.....",
     ".....SSSS.....",
     "...aaaaaaAA...",
     "..aaaaaaaAAA..",
     ".aaaaaaaAAAAA.",
     ".aAaaaaaAAAAA.",
     ".lcCaaaAAADCC.",
     ".lcCcaaAACDCC.",
     ".ccCccaAcCDCC.",
     ".ssCWWwwWWDSS.",
     "...ccwccwCC...",
     "...ccwccwCC...",
     "..lcccccCCCC..",
     "..lcccccCCCC..",
     "..lcCcccCCCC..",
     "..ccCcccCCCC..",
     ".lccCcccCCCDC.",
     ".lccCcccCCCDC.",
     ".cccCcccCCCDC.",
     ".CCCDCCCDDDDD."}};
/* clang-format on */

#define LETTERS "lcCDaAhHsSpwWkem"
enum { COAT_FOLD = 3, SKIN = 8, EYES = 14, MOUTH, SHADES };

typedef struct outfit {
    const char *const *views[VIEWS];
    int height, legs, elbow;
    host_color boots, colors[SHADES];
} outfit;

static const outfit outfits[] = {
    [COSTUME_PIP] = {{pip[0], pip[1], pip[2]},
                     COUNT_OF(pip[0]),
                     5,
                     15,
                     0x3A78A0,
                     {0xFFEC9A, 0xF8C840, 0xD8962E, 0xA86428, 0xE04E4A, 0xA23048, 0x7A3E2C,
                      0x54281E, 0xFAC8A0, 0xD8967E, 0xF09484, 0, 0, 0x54281E, INK, 0x8C2838}},
    [COSTUME_MAREN] = {{maren[0], maren[1], maren[2]},
                       COUNT_OF(maren[0]),
                       2,
                       16,
                       0x6A4038,
                       {0x62B4AA, 0x3A8C8C, 0x2A6674, 0x1E4658, 0xC8608C, 0x8E3E74, 0xF0ECF4,
                        0xB0A8C8, 0xD8A07C, 0xB0765E, 0xD07868, 0xF0E4D4, 0xBCA8AE, 0xFFD870, INK,
                        0x6A1C2C}},
};

static void paint_leg(host_canvas *canvas, const outfit *look, int x, int foot, int toe) {
    int top = foot - look->legs - 1;
    host_fill(canvas, x - 1, top, 5, look->legs + 2, INK);
    host_fill(canvas, x + toe - 1, foot - 3, 5, 4, INK);
    host_fill(canvas, x, top, 3, look->legs, 0x3A3454);
    host_fill(canvas, x, foot - 4, 3, 4, look->boots);
    host_fill(canvas, x + toe, foot - 2, 3, 2, look->boots);
}

void paint_person(host_canvas *canvas, const tk_actor_info *actor, uint32_t time) {
    const outfit *look = &outfits[actor->costume == COSTUME_MAREN];
    int ahead = (actor->facing == TK_FACING_RIGHT) - (actor->facing == TK_FACING_LEFT);
    int view = ahead ? FROM_SIDE : actor->facing == TK_FACING_UP ? FROM_BEHIND : FROM_FRONT;
    int stride = actor->walking ? paint_wave(actor->walked, 24, 3) : 0;
    int x = actor->spot.x;
    int y = actor->spot.y;
    int top = y - look->legs - look->height + (stride == 3 || stride == -3);

    host_color colors[SHADES];
    for (int i = 0; i < SHADES; i++) {
        colors[i] = look->colors[i];
    }
    if ((time + 400U * (uint32_t)actor->costume) % 1100 < 35) {
        colors[EYES] = colors[SKIN];
    }
    if (!actor->line || time / 35 % 2) {
        colors[MOUTH] = colors[SKIN + 1];
    }

    paint_oval(canvas, x, y, 8, 2, INK, 110);
    if (ahead) {
        paint_leg(canvas, look, x - 2 - stride, y - (stride == 1), ahead);
        paint_leg(canvas, look, x - 1 + stride, y, ahead);
    } else {
        paint_leg(canvas, look, x - 4, y - (stride > 0 ? 2 : 0), 0);
        paint_leg(canvas, look, x + 1, y - (stride < 0 ? 2 : 0), 0);
    }
    paint_picture(canvas, &(picture){look->views[view], look->height, LETTERS, colors}, x - 7, top,
                  ahead < 0);
    if (ahead) {
        int hand = x - 1 - stride * 2 / 3;
        paint_line(canvas, x - 2, top + look->elbow, hand - 1, top + look->elbow + 3,
                   colors[COAT_FOLD]);
        paint_line(canvas, x + 1, top + look->elbow, hand + 2, top + look->elbow + 3,
                   colors[COAT_FOLD]);
        host_fill(canvas, hand, top + look->elbow + 3, 2, 2, colors[SKIN]);
    }
}
