/* Makes a tree of Lua that has syntax errors, so that an editor can still say what its names mean.
 *
 * At each error a few repairs of the tokens are tried on the real grammar, and the one that lets
 * the parser get furthest stays. A token that is put in has an empty span. */
#include "lua_parser.h"

enum {
    /* A repair after which this many tokens parse is as good as any. */
    HORIZON = 24,
    /* An error that follows a repair more closely is likely its consequence. */
    QUIET_TOKENS = 3,
    /* Tokens that the trials may parse in all: this many, and some for each of the chunk's. */
    BASE_BUDGET = 50000,
    BUDGET_PER_TOKEN = 16,
    MAX_FILLERS = 2 * LUA_MAX_NESTING,
    NO_TOKEN = -1,
};

typedef ARRAY(struct lua_token) token_list;

struct mender {
    struct arena *arena;
    struct span chunk;
    struct diagnostics discarded;
    token_list input; /* It ends in LUA_TOKEN_EOF. */
    token_list kept;  /* They are the start of some chunk. */
    size_t next;      /* The first of the input that has not been kept or dropped. */
    size_t restart;   /* The last of the kept that starts a statement outside any block. */
    size_t scanned;   /* The kept up to here have been searched for that. */
    size_t depth;     /* Blocks that are open there. */
    size_t spent;
};

/* Puts `inserted` before the offending token, or in its place. */
struct repair {
    int inserted;
    bool drops;
    bool completes; /* Inserts whatever ends the open constructs, until the token fits. */
};

struct outcome {
    bool is_whole;
    size_t parsed; /* The tokens before the error or the horizon, counting all the kept. */
    int filler;
};

static struct lua_parser start_parser(struct mender *mender, struct diagnostics *diagnostics,
                                      size_t first, size_t horizon)
{
    size_t left = mender->input.count - mender->next;
    return (struct lua_parser){
        mender->arena, diagnostics, mender->chunk, .is_mending = true,
        .queues = {{mender->kept.items, first, mender->kept.count},
                   {mender->input.items + mender->next, 0, left < horizon ? left : horizon}}};
}

/* Parses the kept tokens and up to `horizon` of those that follow. */
static struct outcome try_parse(struct mender *mender, size_t horizon)
{
    struct lua_parser parser = start_parser(mender, &mender->discarded, mender->restart, horizon);
    parser.is_trial = true;
    parser.filler = NO_TOKEN;
    bool is_whole = lua_yyparse(&parser) == 0;
    size_t read = parser.queues[0].next + parser.queues[1].next;
    mender->spent += read - mender->restart;
    return (struct outcome){is_whole, is_whole || parser.is_starved ? read : read - 1,
                            parser.filler};
}

static void insert(struct mender *mender, int kind)
{
    struct span place = mender->input.items[mender->next].span;
    place.end = place.start;
    ARRAY_PUSH(mender->arena, &mender->kept, (struct lua_token){kind, place});
}

static bool is_exhausted(const struct mender *mender)
{
    return mender->spent > BASE_BUDGET + BUDGET_PER_TOKEN * mender->input.count;
}

static bool complete(struct mender *mender)
{
    for (size_t i = 0; i < MAX_FILLERS && !is_exhausted(mender); i++) {
        struct outcome outcome = try_parse(mender, 1);
        if (outcome.parsed > mender->kept.count) {
            return true;
        }
        if (outcome.filler == NO_TOKEN) {
            return false;
        }
        /* Only the token after a statement shows that it is no call, so a filler may be refused. */
        mender->kept.count = outcome.parsed;
        insert(mender, outcome.filler);
    }
    return false;
}

static bool apply(struct mender *mender, struct repair repair)
{
    if (repair.completes) {
        return complete(mender);
    }
    if (mender->input.items[mender->next].kind == LUA_TOKEN_EOF) {
        return false;
    }
    if (repair.inserted != NO_TOKEN) {
        insert(mender, repair.inserted);
    }
    mender->next += repair.drops;
    return true;
}

/* How far into the input the parser gets after a repair, or zero if the repair is no use. */
static size_t score(struct mender *mender, struct repair repair)
{
    size_t kept = mender->kept.count;
    size_t next = mender->next;
    size_t reached = 0;
    if (apply(mender, repair)) {
        size_t parsed = try_parse(mender, HORIZON - repair.drops).parsed;
        reached = parsed < mender->kept.count ? 0 : repair.drops + parsed - mender->kept.count;
    }
    mender->kept.count = kept;
    mender->next = next;
    return reached;
}

static bool repair_error(struct mender *mender)
{
    static const struct repair repairs[] = {
        {LUA_TOKEN_COMMA, .drops = false}, {NO_TOKEN, .completes = true},
        {LUA_TOKEN_NAME, .drops = true},   {LUA_TOKEN_ASSIGN, .drops = true},
        {LUA_TOKEN_EQUAL, .drops = true},  {NO_TOKEN, .drops = true},
    };
    /* Outside brackets, a comma would join two statements into one assignment. */
    int filler = try_parse(mender, 1).filler;
    bool is_in_list = filler == LUA_TOKEN_CLOSE_BRACE || filler == LUA_TOKEN_CLOSE_PARENTHESIS;
    const struct repair *best = NULL;
    size_t best_score = 0;
    for (size_t i = is_in_list ? 0 : 1; i < COUNT_OF(repairs) && best_score < HORIZON; i++) {
        /* A name may be the one that is being typed, so it stays if it can. */
        if (best && repairs[i].drops && mender->input.items[mender->next].kind == LUA_TOKEN_NAME) {
            break;
        }
        size_t reached = score(mender, repairs[i]);
        best = reached > best_score ? &repairs[i] : best;
        best_score = reached > best_score ? reached : best_score;
    }
    return best && apply(mender, *best);
}

static bool opens_block(int kind)
{
    return kind == LUA_TOKEN_FUNCTION || kind == LUA_TOKEN_DO || kind == LUA_TOKEN_IF ||
           kind == LUA_TOKEN_REPEAT;
}

static bool closes_block(int kind)
{
    return kind == LUA_TOKEN_END || kind == LUA_TOKEN_UNTIL;
}

/* Trials need not parse again the statements that are behind them. */
static void move_restart(struct mender *mender)
{
    const struct lua_token *tokens = mender->kept.items;
    for (; mender->scanned + 1 < mender->kept.count; mender->scanned++) {
        size_t i = mender->scanned;
        bool names_function = tokens[i].kind == LUA_TOKEN_FUNCTION &&
                              tokens[i + 1].kind == LUA_TOKEN_NAME &&
                              (i == 0 || tokens[i - 1].kind != LUA_TOKEN_LOCAL);
        if (mender->depth == 0 && (names_function || tokens[i].kind == LUA_TOKEN_LOCAL ||
                                   tokens[i].kind == LUA_TOKEN_IF)) {
            mender->restart = i;
        }
        mender->depth += opens_block(tokens[i].kind);
        mender->depth -= closes_block(tokens[i].kind);
    }
}

/* Keeps the input up to its next error. Returns whether there is none. */
static bool advance(struct mender *mender)
{
    struct outcome outcome = try_parse(mender, SIZE_MAX);
    while (mender->kept.count < outcome.parsed) {
        ARRAY_PUSH(mender->arena, &mender->kept, mender->input.items[mender->next++]);
    }
    move_restart(mender);
    return outcome.is_whole;
}

static bool shapes_code(int kind)
{
    return (opens_block(kind) && kind != LUA_TOKEN_DO) || closes_block(kind) ||
           kind == LUA_TOKEN_OPEN_BRACE || kind == LUA_TOKEN_CLOSE_BRACE;
}

/* Whether the error at the next token would be there without the one at `earlier`. */
static bool is_independent(const struct mender *mender, size_t earlier)
{
    const struct lua_token *token = &mender->input.items[mender->next];
    return mender->next > earlier + QUIET_TOKENS &&
           span_line(token[-1].span) > span_line(mender->input.items[earlier].span) &&
           !shapes_code(token->kind) && token->kind != LUA_TOKEN_EOF &&
           token->kind != LUA_TOKEN_ELSE && token->kind != LUA_TOKEN_ELSEIF;
}

static bool mend(struct mender *mender, struct diagnostics *diagnostics)
{
    /* After a guess about where a block or a table ends, further errors may be of our making. */
    bool is_trusted = true;
    for (size_t earlier = SIZE_MAX; !advance(mender);) {
        if (is_trusted && earlier != SIZE_MAX && is_independent(mender, earlier)) {
            struct lua_parser parser = start_parser(mender, diagnostics, mender->restart, 1);
            lua_yyparse(&parser);
        }
        earlier = mender->next;
        size_t kept = mender->kept.count;
        if (is_exhausted(mender) || !repair_error(mender)) {
            return false;
        }
        is_trusted &= mender->next == earlier || !shapes_code(mender->input.items[earlier].kind);
        for (size_t i = kept; i < mender->kept.count; i++) {
            is_trusted &= !shapes_code(mender->kept.items[i].kind);
        }
    }
    return true;
}

struct lua_block *lua_mend(struct diagnostics *diagnostics, struct span chunk)
{
    struct arena *arena = diagnostics->arena;
    struct mender mender = {arena, chunk, .discarded = {.arena = arena}};
    struct span rest = chunk;
    do {
        ARRAY_PUSH(arena, &mender.input, lua_next_token(&rest));
    } while (mender.input.items[mender.input.count - 1].kind != LUA_TOKEN_EOF);
    if (!mend(&mender, diagnostics)) {
        return NULL;
    }
    struct lua_parser parser = start_parser(&mender, &mender.discarded, 0, 0);
    return lua_yyparse(&parser) == 0 ? parser.body : NULL;
}
