/* Steps for string patterns. Lua's matcher cannot be interrupted, and a pattern such as ".-.-.-x"
 * can keep it busy for years. So each search is first rehearsed here, by a matcher that tries the
 * same positions and pays as it goes. The results, and the errors, still come from Lua's. */
#include "script/search.h"

#include <ctype.h>
#include <lauxlib.h>
#include <stdbool.h>
#include <string.h>

enum {
    /* Lua's own limits, past which it raises an error. */
    MOST_CAPTURES = 32,
    MOST_DEPTH = 200,
    /* Characters tested in the time of a step, and how many to pay for at once. */
    TESTS_PER_STEP = 8,
    TESTS_PER_PAYMENT = 1024,
    /* Bytes that a plain search passes over in the time of a test. */
    SKIPPED_PER_TEST = 128
};

typedef struct capture {
    const char *start;
    const char *end; /* NULL while it is open */
    bool is_position;
} capture;

typedef struct rehearsal {
    lua_State *lua;
    ntl_search_payer *pay;
    const char *subject;
    const char *subject_end;
    const char *pattern_end;
    size_t tests; /* not yet paid for */
    bool faulty;  /* Lua will raise an error at this point, and go no further */
    int depth;
    int capture_count;
    capture captures[MOST_CAPTURES];
} rehearsal;

static const char *match(rehearsal *self, const char *text, const char *pattern);

static void count_tests(rehearsal *self, size_t count)
{
    self->tests += count;
    if (self->tests >= TESTS_PER_PAYMENT) {
        self->pay(self->lua, self->tests / TESTS_PER_STEP);
        self->tests = 0;
    }
}

static const char *give_up(rehearsal *self)
{
    self->faulty = true;
    return NULL;
}

static int is_zero(int character)
{
    return character == 0;
}

/* Whether `%name` stands for the character. */
static bool in_class(unsigned char character, unsigned char name)
{
    static const char names[] = "acdglpsuwxz";
    static int (*const tests[])(int) = {isalpha, iscntrl, isdigit, isgraph,  islower, ispunct,
                                        isspace, isupper, isalnum, isxdigit, is_zero};
    const char *found = name ? strchr(names, tolower(name)) : NULL;
    if (!found) {
        return character == name;
    }
    return (tests[found - names](character) != 0) != (isupper(name) != 0);
}

/* `set` is just past the `[`, and `end` is at the `]`. */
static bool in_set(unsigned char character, const char *set, const char *end)
{
    bool negated = *set == '^';
    bool found = false;
    for (set += negated; !found && set < end; set++) {
        if (*set == '%') {
            found = in_class(character, (unsigned char)*++set);
        } else if (set[1] == '-' && set + 2 < end) {
            found = character >= (unsigned char)set[0] && character <= (unsigned char)set[2];
            set += 2;
        } else {
            found = character == (unsigned char)*set;
        }
    }
    return found != negated;
}

/* An item is what matches one character: a literal, `.`, a class or a set. */
static const char *end_of_item(rehearsal *self, const char *item)
{
    const char *end = item + (*item == '%' ? 2 : 1);
    if (*item == '[') {
        end += *end == '^';
        do {
            end += end < self->pattern_end && *end == '%' ? 2 : 1;
        } while (end < self->pattern_end && *end != ']');
        end += end <= self->pattern_end;
    }
    return end <= self->pattern_end ? end : give_up(self);
}

static bool item_matches(rehearsal *self, const char *text, const char *item, const char *end)
{
    count_tests(self, (size_t)(end - item));
    if (text == self->subject_end) {
        return false;
    }
    switch (*item) {
    case '.':
        return true;
    case '%':
        return in_class((unsigned char)*text, (unsigned char)item[1]);
    case '[':
        return in_set((unsigned char)*text, item + 1, end - 1);
    default:
        return *text == *item;
    }
}

/* For an item that is followed by `*`, `+` or `-`, from where it may stop repeating. */
static const char *match_repeated(rehearsal *self, const char *text, const char *item,
                                  const char *end)
{
    const char *result = NULL;
    if (*end == '-') {
        while (!(result = match(self, text, end + 1)) && !self->faulty &&
               item_matches(self, text, item, end)) {
            text++;
        }
        return result;
    }
    size_t count = 0;
    while (item_matches(self, text + count, item, end)) {
        count++;
    }
    do {
        result = match(self, text + count, end + 1);
    } while (!result && !self->faulty && count--);
    return result;
}

static const char *open_capture(rehearsal *self, const char *text, const char *rest)
{
    if (self->capture_count == MOST_CAPTURES) {
        return give_up(self);
    }
    bool is_position = *rest == ')';
    self->captures[self->capture_count++] = (capture){text, is_position ? text : NULL, is_position};
    const char *result = match(self, text, rest + is_position);
    self->capture_count -= !result;
    return result;
}

static const char *close_capture(rehearsal *self, const char *text, const char *rest)
{
    for (int i = self->capture_count; i--;) {
        if (!self->captures[i].end) {
            self->captures[i].end = text;
            const char *result = match(self, text, rest);
            self->captures[i].end = result ? text : NULL;
            return result;
        }
    }
    return give_up(self);
}

static const char *match_balanced(rehearsal *self, const char *text, const char *pair)
{
    if (self->pattern_end - pair < 2) {
        return give_up(self);
    }
    if (text == self->subject_end || *text != pair[0]) {
        return NULL;
    }
    for (size_t open = 1; ++text < self->subject_end;) {
        count_tests(self, 1);
        if (*text != pair[1]) {
            open += *text == pair[0];
        } else if (--open == 0) {
            return text + 1;
        }
    }
    return NULL;
}

static const char *match_again(rehearsal *self, const char *text, int number)
{
    if (number < 1 || number > self->capture_count || !self->captures[number - 1].end) {
        return give_up(self);
    }
    const capture *earlier = &self->captures[number - 1];
    size_t length = (size_t)(earlier->end - earlier->start);
    count_tests(self, length / TESTS_PER_STEP);
    bool same = !earlier->is_position && length <= (size_t)(self->subject_end - text) &&
                memcmp(earlier->start, text, length) == 0;
    return same ? text + length : NULL;
}

/* Matches `%b`, `%f` or `%1`, and moves the pattern past it. */
static const char *match_escape(rehearsal *self, const char *text, const char **pattern)
{
    char name = (*pattern)[1];
    const char *rest = *pattern + 2;
    *pattern = rest;
    if (name == 'b') {
        text = match_balanced(self, text, rest);
        *pattern += text ? 2 : 0;
        return text;
    }
    if (name != 'f') {
        return match_again(self, text, name - '0');
    }
    const char *end = *rest == '[' ? end_of_item(self, rest) : give_up(self);
    if (!end) {
        return NULL;
    }
    *pattern = end;
    count_tests(self, (size_t)(end - rest));
    unsigned char before = text == self->subject ? 0 : (unsigned char)text[-1];
    bool begins =
        !in_set(before, rest + 1, end - 1) && in_set((unsigned char)*text, rest + 1, end - 1);
    return begins ? text : NULL;
}

static const char *match_sequence(rehearsal *self, const char *text, const char *pattern)
{
    while (text && !self->faulty && pattern < self->pattern_end) {
        if (*pattern == '(' || *pattern == ')') {
            return (*pattern == '(' ? open_capture : close_capture)(self, text, pattern + 1);
        }
        if (*pattern == '$' && pattern + 1 == self->pattern_end) {
            return text == self->subject_end ? text : NULL;
        }
        if (*pattern == '%' && pattern[1] && strchr("bf0123456789", pattern[1])) {
            text = match_escape(self, text, &pattern);
            continue;
        }
        const char *end = end_of_item(self, pattern);
        if (!end) {
            return NULL;
        }
        bool optional = *end == '*' || *end == '-' || *end == '?';
        if (!item_matches(self, text, pattern, end)) {
            text = optional ? text : NULL;
        } else if (*end == '?') {
            const char *result = match(self, text + 1, end + 1);
            if (result) {
                return result;
            }
        } else if (optional || *end == '+') {
            return match_repeated(self, text + !optional, pattern, end);
        } else {
            text++;
        }
        pattern = end + optional;
    }
    return self->faulty ? NULL : text;
}

/* Where a match of the pattern at `text` ends, or NULL. */
static const char *match(rehearsal *self, const char *text, const char *pattern)
{
    if (self->depth > MOST_DEPTH) {
        return give_up(self);
    }
    count_tests(self, 1);
    self->depth++;
    const char *result = match_sequence(self, text, pattern);
    self->depth--;
    return result;
}

/* The offset of a position as Lua counts them. */
static lua_Integer first_position(lua_Integer start, size_t length)
{
    lua_Integer position = start < 0 ? start + (lua_Integer)length : start - 1;
    return position < 0 ? 0 : position;
}

/* Rehearses up to `most` matches of the second argument in the first. */
static void rehearse(lua_State *lua, ntl_search_payer *pay, lua_Integer start, lua_Integer most,
                     bool can_anchor)
{
    size_t length;
    size_t pattern_length;
    const char *subject = luaL_checklstring(lua, 1, &length);
    const char *pattern = luaL_checklstring(lua, 2, &pattern_length);
    rehearsal self = {.lua = lua,
                      .pay = pay,
                      .subject = subject,
                      .subject_end = subject + length,
                      .pattern_end = pattern + pattern_length};
    bool anchored = can_anchor && *pattern == '^';
    lua_Integer position = first_position(start, length);
    const char *previous_end = NULL;
    while (position <= (lua_Integer)length && most > 0) {
        self.capture_count = 0;
        const char *end = match(&self, subject + position, pattern + anchored);
        if (anchored || self.faulty) {
            break;
        }
        if (end && end != previous_end) {
            previous_end = end;
            position = end - subject;
            most--;
        } else {
            position++;
        }
    }
    pay(lua, self.tests / TESTS_PER_STEP);
}

/* As Lua's: it looks for the first byte, and compares the rest wherever that is. */
static void rehearse_plain(lua_State *lua, ntl_search_payer *pay)
{
    size_t length;
    size_t wanted_length;
    const char *subject = luaL_checklstring(lua, 1, &length);
    const char *wanted = luaL_checklstring(lua, 2, &wanted_length);
    rehearsal self = {.lua = lua, .pay = pay};
    size_t position = (size_t)first_position(luaL_optinteger(lua, 3, 1), length);
    while (wanted_length > 0 && position <= length && wanted_length <= length - position) {
        size_t places = length - position - wanted_length + 1;
        const char *found = memchr(subject + position, *wanted, places);
        size_t skipped = found ? (size_t)(found - subject) - position : places;
        size_t same = 0;
        while (found && same < wanted_length && found[same] == wanted[same]) {
            same++;
        }
        count_tests(&self, 1 + skipped / SKIPPED_PER_TEST + same / TESTS_PER_STEP);
        position += same == wanted_length ? length : skipped + 1;
    }
    pay(lua, self.tests / TESTS_PER_STEP);
}

void ntl_pay_for_search(lua_State *lua, ntl_search search, ntl_search_payer *pay)
{
    if (search == NTL_SEARCH_FIND && lua_toboolean(lua, 4)) {
        rehearse_plain(lua, pay);
    } else if (search == NTL_SEARCH_GSUB) {
        rehearse(lua, pay, 1, luaL_optinteger(lua, 4, LUA_MAXINTEGER), true);
    } else {
        bool is_repeated = search == NTL_SEARCH_GMATCH;
        rehearse(lua, pay, luaL_optinteger(lua, 3, 1), is_repeated ? LUA_MAXINTEGER : 1,
                 !is_repeated);
    }
}
