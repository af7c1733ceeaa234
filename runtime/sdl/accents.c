/* The built-in font beyond ASCII: most Latin letters are an ASCII one with a mark. */
#include "font.h"

#include <string.h>

enum {
    FIRST_LETTER = 0xC0
};

/* For each character from FIRST_LETTER on, its plain letter and its mark. A space is none. */
static const char LETTERS[] = "AAAAAA CEEEEIIII NOOOOO  UUUUY  aaaaaa ceeeeiiii nooooo  uuuuy y"
                              "AaAaAaCcCcCcCcDd  EeEeEeEeEeGgGgGgGgHh  IiIiIiIiI   JjKk LlLlLl "
                              "   NnNnNn   OoOoOo  RrRrRrSsSsSsSsTtTt  UuUuUuUuUuUuWwYyYZzZzZz ";
static const char LETTER_MARKS[] =
    "`/^~:o ,`/^:`/^: ~`/^~:  `/^:/  `/^~:o ,`/^:`/^: ~`/^~:  `/^:/ :"
    "--uu;;//^^..vvvv  --uu..;;vv^^uu..,,^^  ~~--uu;;.   ^^,, //,,vv "
    "   //,,vv   --uu==  //,,vv//^^,,vv,,vv  ~~--uuoo==;;^^^^://..vv ";

static const struct {
    char name;
    bool is_below;
    char rows[NTL_MARK_HEIGHT][NTL_GLYPH_WIDTH + 1];
} MARKS[] = {
    {'`', false, {".#...", "..#.."}}, {'/', false, {"...#.", "..#.."}},
    {'^', false, {"..#..", ".#.#."}}, {'v', false, {".#.#.", "..#.."}},
    {'~', false, {".##.#", "#..#."}}, {':', false, {".....", ".#.#."}},
    {'o', false, {".###.", ".#.#."}}, {'-', false, {".....", ".###."}},
    {'u', false, {"#...#", ".###."}}, {'.', false, {".....", "..#.."}},
    {'=', false, {"..#.#", ".#.#."}}, {',', true, {"..#..", ".##.."}},
    {';', true, {"..#..", "...#."}},
};

static const struct {
    uint16_t character;
    char plain;
} ALIKE[] = {
    {0xA0, ' '},   {0xAD, '-'},    {0xD7, 'x'},    {0x2010, '-'}, {0x2011, '-'},
    {0x2013, '-'}, {0x2018, '\''}, {0x2019, '\''}, {0x201A, ','}, {0x201C, '"'},
    {0x201D, '"'}, {0x202F, ' '},  {0x2039, '<'},  {0x203A, '>'}, {0x2212, '-'},
};

/* The rows of each are NTL_GLYPH_WIDTH + 1 apart, and those that are left out are empty. */
static const struct {
    uint16_t character;
    const char *rows;
} DRAWN[] = {
    {0xA1, ".     .     #     .     #     #     #     #     #"},     /* ¡ */
    {0xA3, "..##. .#..# .#... ###.. .#... .#... #####"},             /* £ */
    {0xAB, "..... ..... ..#.# .#.#. #.#.. .#.#. ..#.#"},             /* « */
    {0xB0, ".#.   #.#   .#."},                                       /* ° */
    {0xB7, ".     .     .     #"},                                   /* · */
    {0xBB, "..... ..... #.#.. .#.#. ..#.# .#.#. #.#.."},             /* » */
    {0xBF, "..... ..... ..#.. ..... ..#.. .#... #.... #...# .###."}, /* ¿ */
    {0xC6, ".#### #.#.. #.#.. ####. #.#.. #.#.. #.###"},             /* Æ */
    {0xD0, ".###. .#..# .#..# ###.# .#..# .#..# .###."},             /* Ð */
    {0xD8, ".#### #..## #.#.# #.#.# #.#.# ##..# ####."},             /* Ø */
    {0xDE, "#...  ###.  #..#  #..#  #..#  ###.  #..."},              /* Þ */
    {0xDF, ".##.  #..#  #..#  #.#.  #..#  #..#  #.#."},              /* ß */
    {0xE6, "..... ..... ##.#. ..#.# .#### #.#.. .#.##"},             /* æ */
    {0xF0, ".#.#  ..#.  .#.#  .###  #..#  #..#  .##."},              /* ð */
    {0xF8, "..... ..... .#### #..## #.#.# ##..# ####."},             /* ø */
    {0xFE, "#...  #...  ###.  #..#  #..#  #..#  ###.  #...  #..."},  /* þ */
    {0x110, ".###. .#..# .#..# ###.# .#..# .#..# .###."},            /* Đ */
    {0x111, "...#. ..### ...#. .###. #..#. #..#. .###."},            /* đ */
    {0x131, ".     .     #     #     #     #     #"},                /* ı */
    {0x141, ".#... .#... .#.#. .##.. ##... .#... .####"},            /* Ł */
    {0x142, ".#.   .#.   .##   .#.   ##.   .#.   .#."},              /* ł */
    {0x152, ".#### #.#.. #.#.. #.##. #.#.. #.#.. .####"},            /* Œ */
    {0x153, "..... ..... .#.#. #.#.# #.### #.#.. .#.##"},            /* œ */
    {0x2014, "..... ..... ..... #####"},                             /* — */
    {0x201E, "...   ...   ...   ...   ...   #.#   #.#   #.#"},       /* „ */
    {0x2022, "...   ...   ###   ###   ###"},                         /* • */
    {0x2026, "..... ..... ..... ..... ..... ..... #.#.#"},           /* … */
    {0x20AC, "..### .#... ####. .#... ####. .#... ..###"},           /* € */
};

static bool draw_own(uint32_t character, ntl_glyph *glyph)
{
    for (size_t i = 0; i < sizeof DRAWN / sizeof *DRAWN; i++) {
        if (DRAWN[i].character == character) {
            const char *rows = DRAWN[i].rows;
            *glyph = (ntl_glyph){.width = (int)strcspn(rows, " ")};
            for (size_t row = 0; row < NTL_FONT_HEIGHT; row++) {
                size_t start = row * (NTL_GLYPH_WIDTH + 1);
                glyph->rows[row] = start < strlen(rows) ? rows + start : ".....";
            }
            return true;
        }
    }
    return false;
}

static void add_mark(ntl_glyph *glyph, char letter, char name)
{
    for (size_t i = 0; i < sizeof MARKS / sizeof *MARKS; i++) {
        if (MARKS[i].name != name) {
            continue;
        }
        glyph->mark[0] = MARKS[i].rows[0];
        glyph->mark[1] = MARKS[i].rows[1];
        bool is_dotted = letter == 'i' || letter == 'j';
        bool is_tall = !is_dotted && memchr(glyph->rows[0], '#', (size_t)glyph->width);
        glyph->mark_top = MARKS[i].is_below ? NTL_FONT_CAPITAL_HEIGHT
                          : is_tall         ? -NTL_ACCENT_HEADROOM
                                            : -1;
        if (is_dotted && !MARKS[i].is_below) {
            glyph->rows[0] = glyph->rows[1];
        }
    }
}

static bool find_glyph(uint32_t character, ntl_glyph *glyph)
{
    if (draw_own(character, glyph)) {
        return true;
    }
    for (size_t i = 0; i < sizeof ALIKE / sizeof *ALIKE; i++) {
        if (ALIKE[i].character == character) {
            *glyph = ntl_ascii_glyph((unsigned char)ALIKE[i].plain);
            return true;
        }
    }
    size_t index = character - FIRST_LETTER;
    if (character < FIRST_LETTER || index >= sizeof LETTERS - 1 || LETTERS[index] == ' ') {
        return false;
    }
    *glyph = ntl_ascii_glyph((unsigned char)LETTERS[index]);
    add_mark(glyph, LETTERS[index], LETTER_MARKS[index]);
    return true;
}

bool ntl_font_has(uint32_t character)
{
    return (character >= ' ' && character <= '~') || find_glyph(character, &(ntl_glyph){0});
}

ntl_glyph ntl_font_glyph(uint32_t character)
{
    ntl_glyph glyph;
    if (character <= '~' || !find_glyph(character, &glyph)) {
        glyph = ntl_ascii_glyph(character <= '~' ? (unsigned char)character : 0);
    }
    return glyph;
}
