/* Mutations for the targets that read text. Changing bytes nearly always makes a syntax error, so
 * most of these move whole words, brackets and lines to places where they may fit. */
#include "fuzz.h"

#include <stdbool.h>
#include <string.h>

/* libFuzzer calls the first two, and provides the third. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *result, size_t capacity,
                                 unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

enum {
    PIECE_BYTES = 512
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const char *const numbers[] = {
    "0",
    "1",
    "-1",
    "2",
    "63",
    "64",
    "128",
    "255",
    "256",
    "65536",
    "2147483647",
    "2147483648",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "0.5",
    "-0.0",
    "1e39",
    "1e308",
    "1e-320",
    "1e999",
};
static const char *const operators[] = {"+",  "-",  "*", "/",  "//", "%",  "^",  "&",   "|", "~",
                                        "<<", ">>", "<", "<=", "==", "~=", "..", "and", "or"};
static const char *const types[] = {"bool",   "int8",  "uint8",  "int16", "int32",
                                    "uint32", "int64", "uint64", "float", "double",
                                    "vec2",   "vec3",  "entity", "string"};

static size_t draw(uint64_t *state, size_t end)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(*state >> 33) % end;
}

static bool is_in(const char *set, char byte)
{
    return byte != '\0' && strchr(set, byte);
}

static bool is_word(char byte)
{
    return byte == '_' || (byte >= '0' && byte <= '9') ||
           ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
}

/* The word, operator or other byte that holds the first byte from `at` on that is not blank. */
static struct bytes token_at(struct bytes text, size_t at)
{
    static const char signs[] = "+-*/%^&|~<>=";
    while (at + 1 < text.size && is_in(" \n", text.start[at])) {
        at++;
    }
    const char *start = text.start + at;
    const char *end = start + 1;
    while (start > text.start && ((is_word(*start) && is_word(start[-1])) ||
                                  (is_in(signs, *start) && is_in(signs, start[-1])))) {
        start--;
    }
    while (end < text.start + text.size &&
           ((is_word(*start) && is_word(*end)) || (is_in(signs, *start) && is_in(signs, *end)))) {
        end++;
    }
    return (struct bytes){start, (size_t)(end - start)};
}

/* A word with the fields, indexes and arguments that follow it, or a pair of brackets or quotes. */
static struct bytes phrase_at(struct bytes text, const char *start)
{
    const char *limit = text.start + text.size;
    const char *end = start;
    if (*start == '"') {
        end = memchr(start + 1, '"', (size_t)(limit - start - 1));
        return (struct bytes){start, end ? (size_t)(end + 1 - start) : 1};
    }
    for (int depth = 0; end < limit && (depth > 0 || is_word(*end) || is_in(".([{", *end)); end++) {
        depth += is_in("([{", *end) - is_in(")]}", *end);
    }
    return (struct bytes){start, (size_t)(end - start)};
}

static struct bytes line_at(struct bytes text, size_t at)
{
    size_t start = at;
    while (start > 0 && text.start[start - 1] != '\n') {
        start--;
    }
    const char *end = memchr(text.start + at, '\n', text.size - at);
    return (struct bytes){text.start + start,
                          end ? (size_t)(end + 1 - text.start) - start : text.size - start};
}

static bool are_equal(struct bytes left, struct bytes right)
{
    return left.size == right.size && memcmp(left.start, right.start, left.size) == 0;
}

/* The token after this one. The last is followed by itself. */
static struct bytes token_after(struct bytes text, struct bytes token)
{
    size_t end = (size_t)(token.start - text.start) + token.size;
    return end < text.size ? token_at(text, end) : token;
}

/* Returns the new size, which is the old one if there is no room. `piece` may lie in the data. */
static size_t replace(uint8_t *data, size_t size, size_t capacity, struct bytes old,
                      struct bytes piece)
{
    char copy[PIECE_BYTES];
    if (piece.size > sizeof copy || size - old.size + piece.size > capacity) {
        return size;
    }
    memcpy(copy, piece.start, piece.size);
    size_t at = (size_t)(old.start - (const char *)data);
    memmove(data + at + piece.size, data + at + old.size, size - at - old.size);
    memcpy(data + at, copy, piece.size);
    return size - old.size + piece.size;
}

/* Copies in a line of the donor, or what follows some token there to after the same token here. */
static size_t graft(uint8_t *data, size_t size, size_t capacity, struct bytes donor, uint64_t *dice)
{
    struct bytes text = {(const char *)data, size};
    for (size_t attempt = draw(dice, 4) > 0 ? 0 : SIZE_MAX; attempt < 256; attempt++) {
        struct bytes here = token_at(text, draw(dice, size));
        struct bytes there = token_at(donor, draw(dice, donor.size));
        struct bytes old = token_after(text, here);
        struct bytes piece = token_after(donor, there);
        if (are_equal(here, there) && !are_equal(old, piece) &&
            is_word(*old.start) == is_word(*piece.start)) {
            return draw(dice, 2) ? replace(data, size, capacity, old, piece)
                                 : replace(data, size, capacity, phrase_at(text, old.start),
                                           phrase_at(donor, piece.start));
        }
    }
    struct bytes place = {line_at(text, draw(dice, size)).start, 0};
    return replace(data, size, capacity, place, line_at(donor, draw(dice, donor.size)));
}

/* Another of the choices, if the token is one of them. */
static const char *pick_peer(struct bytes token, const char *const *choices, size_t count,
                             uint64_t *dice)
{
    for (size_t i = 0; i < count; i++) {
        if (are_equal(token, (struct bytes){choices[i], strlen(choices[i])})) {
            return choices[draw(dice, count)];
        }
    }
    return NULL;
}

static size_t swap_token(uint8_t *data, size_t size, size_t capacity, uint64_t *dice)
{
    for (int attempt = 0; attempt < 32; attempt++) {
        struct bytes token = token_at((struct bytes){(const char *)data, size}, draw(dice, size));
        const char *peer = is_in("0123456789", *token.start)
                               ? numbers[draw(dice, COUNT_OF(numbers))]
                               : pick_peer(token, operators, COUNT_OF(operators), dice);
        peer = peer ? peer : pick_peer(token, types, COUNT_OF(types), dice);
        if (peer) {
            return replace(data, size, capacity, token, (struct bytes){peer, strlen(peer)});
        }
    }
    return LLVMFuzzerMutate(data, size, capacity);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    uint64_t dice = seed;
    struct bytes text = {(const char *)data, size};
    size_t choice = size == 0 ? 0 : draw(&dice, 8);
    if (choice < 3) {
        return LLVMFuzzerMutate(data, size, capacity);
    }
    if (choice == 3) {
        return replace(data, size, capacity, line_at(text, draw(&dice, size)),
                       (struct bytes){"", 0});
    }
    return choice < 6 ? swap_token(data, size, capacity, &dice)
                      : graft(data, size, capacity, text, &dice);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *result, size_t capacity, unsigned seed)
{
    if (size == 0 || other_size == 0 || size > capacity) {
        return 0;
    }
    uint64_t dice = seed;
    memcpy(result, data, size);
    return graft(result, size, capacity, (struct bytes){(const char *)other, other_size}, &dice);
}
