/* What docs/language.md says of directives and built-ins, in a line each. */
#include "signatures.h"

#include <string.h>

static const struct manual_entry directives[DIRECTIVE_KIND_COUNT] = {
    [DIRECTIVE_ASSEMBLY] = {".assembly name;", "The schema's identity, which saves record."},
    [DIRECTIVE_NAMESPACE] = {".namespace A.B;", "The prefix of the C names of this file."},
    [DIRECTIVE_DEBUG] = {".debug true;", "Compiles the trace points in."},
    [DIRECTIVE_INCLUDE] = {".include path;", "Reads another file, once however often it is named."},
    [DIRECTIVE_CONST] = {".const type Name = value;",
                         "A value for defaults, array sizes and bodies."},
    [DIRECTIVE_ENUM] = {".enum Name { A, B = 5 }", "Named integers, counted from 0."},
    [DIRECTIVE_FAMILIES] = {".families { A, B }", "Names flag bits: `Family.A` in a body."},
    [DIRECTIVE_STRUCT] = {".struct Name { .field ...; }", "A value type for fields."},
    [DIRECTIVE_MESSAGE] = {".message Name { .field ...; }",
                           "What is sent to entities and to the host."},
    [DIRECTIVE_COMPONENT] = {".component Name { ... }",
                             "Fields, and the handlers that work on them."},
    [DIRECTIVE_ENTITY] = {".entity Name : Base { ... }",
                          "A prototype, from which entities are spawned."},
    [DIRECTIVE_EXTEND] = {".extend entity Name { ... }",
                          "Adds to an entity, component, message, struct or enum of any file."},
    [DIRECTIVE_GLOBALS] =
        {".globals { .field ...; .function ...; }",
         "The world's fields and the host's functions: `globals.Name` in a body."},
    [DIRECTIVE_LIBRARY] = {".library Name { .body { lua } }",
                           "Shared Lua. It returns a table, which is then frozen."},
    [DIRECTIVE_VIEW] = {".view Name { A, B }", "Gives the host these components after each tick."},
    [DIRECTIVE_TEST] = {".test \"name\" { lua }", "Lua that runs in a fresh world."},
    [DIRECTIVE_FIELD] = {".field type Name = default;", "A value that the record holds."},
    [DIRECTIVE_FUNCTION] = {".function result Name(type argument);",
                            "A C function that bodies can call."},
    [DIRECTIVE_FLAGS] = {".flags A | B;", "The families that this puts an entity in."},
    [DIRECTIVE_REQUIRES] = {".requires A, B;",
                            "Components that are installed first, and stay while this one does."},
    [DIRECTIVE_HANDLER] = {".handler Message { .body { lua } }",
                           "What the component does with a message."},
    [DIRECTIVE_COMPONENTS] = {".components { A { Field = 1 }, B }",
                              "The components, in install order."},
    [DIRECTIVE_WITHOUT] = {".without { A }", "Drops inherited components."},
    [DIRECTIVE_CHILDREN] = {".children { Name : Prototype }",
                            "Entities that are spawned and destroyed with this one."},
    [DIRECTIVE_STATE] = {".state pre;",
                         "Orders a pipe first: `pre`, `impl` (the default), `post`."},
    [DIRECTIVE_PRIORITY] = {".priority high;",
                            "Orders the handlers of one state. The default is `normal`."},
    [DIRECTIVE_ON] =
        {".on parent;",
         "Runs the handler in the pipe of the parent, or of the entity that a field holds."},
    [DIRECTIVE_BODY] = {".body { lua }", "Lua 5.4."},
    [DIRECTIVE_EXTERN] = {".extern path;", "Takes the Lua from a file."},
    [DIRECTIVE_NATIVE] = {".native c_function;", "Calls a C function in place of Lua."},
    [DIRECTIVE_COMPILED] = {".compiled;",
                            "Makes it an error if the body has to stay in the Lua VM."},
};

/* Each usage starts with the built-in's title. Those of stock Lua need no words. */
static const struct manual_entry builtins[] = {
    {"Family", "The flags that `.families` names."},
    {"await(Message [, seconds])", "Waits for such a message to reach this entity. Returns what "
                                   "`send` would, or `nil` after the time."},
    {"wait([seconds])", "Goes on when a timer of that delay would fire, or in the next tick."},
    {"broadcast(message [, families])",
     "Sends a copy now to each entity, or to those in any of the families."},
    {"cancel()", "Skips the remaining handlers of the running pipe. The body goes on."},
    {"copy(value)", "A copy that shares nothing with the original."},
    {"each(selector, ...)", "Iterates over the live entities that meet all these selectors: "
                            "components, prototypes, families and `without(...)`."},
    {"emit(message)", "Gives the host a copy, as an event. No handler runs."},
    {"nearest(Component.Field, center [, radius, selector, ..., filter])",
     "The entity whose vector is nearest, and its distance; or `nil`. The center is a vector, or "
     "an "
     "entity to leave out. A function is asked about each in order of distance."},
    {"referrers(Component.Field, entity, selector, ...)",
     "Iterates over the live entities whose field holds that one: as its value, an item or a key."},
    {"within(Component.Field, center, radius, selector, ...)",
     "Iterates over the live entities whose vector is at most that far from the center, which is a "
     "vector, or an entity to leave out."},
    {"within_box(Component.Field, low, high, selector, ...)",
     "Iterates over the live entities whose vector lies between two corners, edges included."},
    {"now()", "The world's clock, in seconds."},
    {"prototype(name)", "The prototype that has that name or had it, or `nil`."},
    {"prototypes(selector, ...)", "Iterates over the prototypes that meet all these selectors, in "
                                  "the order of their declarations."},
    {"without(selector, ...)",
     "A selector that leaves out those with any of these components, prototypes or families."},
    {"p:isa(Prototype)", "Whether it is that prototype or derives from it."},
    {"p:name()", "Its name."},
    {"spawn(Prototype, initializer, ...)", "Makes an entity and returns it."},
    {"typeof(value)", "The name of the message, component or struct that it is, or nil."},
    {"unpost(id)", "Takes back a post or a timer, and returns whether it was still pending."},
    {"vec2(x, y)", "A vector of two floats."},
    {"vec3(x, y, z)", "A vector of three floats."},
    {"vec4(x, y, z, w)", "A vector of four floats."},
    {"emitted([Message])", "Takes the emitted messages, or those of one kind, as an array."},
    {"tick([seconds])", "Runs one whole tick. The default is 1/60."},
    {"e:add(initializer, ...)",
     "Adds the components that it lacks and sets the named fields. Returns whether any was new."},
    {"e:alive()", "Whether it is alive."},
    {"e:attach(parent [, name])", "Makes it the last child of `parent`."},
    {"e:attribute(name)", "Its free attribute of that name, or `nil`."},
    {"e:child(name)", "Its child of that name, or `nil`."},
    {"e:children()", "Its children, oldest attachment first."},
    {"e:clone(initializer, ...)", "Spawns a copy of it and its descendants, and returns that."},
    {"e:destroy()", "Destroys it and its children."},
    {"e:detach()", "Takes it from its parent, and returns whether it had one."},
    {"e:forward(message)", "Runs its pipe on that very message. A cancel there cancels the running "
                           "pipe too. Returns whether none cancelled."},
    {"e:has(Component)", "Whether it has the component."},
    {"e:is(families)", "Whether it is in at least one of the families."},
    {"e:isa(Prototype)",
     "Whether it was spawned from that prototype, or from one that derives from it."},
    {"e:stop(Message)",
     "Ends the waiting runs of its handlers for that message, and returns how many there were."},
    {"e:parent()", "Its parent, or `nil`."},
    {"e:post(message [, seconds])", "Delivers a copy later. Returns an id for `unpost`."},
    {"e:prototype()", "What it was spawned from."},
    {"e:remove(Component)", "Removes the component, and returns whether it was there."},
    {"e:send(message)",
     "Runs its pipe now on a copy. Returns that copy, and `true` unless a handler cancelled."},
    {"v:angle()", "Radians from the x axis towards the y axis."},
    {"v:cross(other)", "A number for `vec2`, and a vector for `vec3`."},
    {"v:distance(other)", "The length of the difference."},
    {"v:dot(other)", "The sum of the lanes' products."},
    {"v:lerp(other, amount)", "This vector at 0, and the other at 1."},
    {"v:limited(length)", "The vector, shortened to that length if it is longer."},
    {"v:normalized()", "The same direction with length 1. Zero stays zero."},
    {"v:rotated(radians)", "Turned from the x axis towards the y axis."},
    {"math.random([m [, n]])", "Draws from the world's seeded generator."},
    {"pairs(table)", "Iterates in sorted order."},
    {"require(name)", "The module of that name, which ntlc finds during the build."},
    {"table.sort(list [, before])", "Sorts in place. Equal items keep their order."},
};

struct manual_entry directive_manual(enum directive_kind kind)
{
    return directives[kind];
}

static const char *name_of_parameter(char letter)
{
    switch (letter) {
    case 'n':
    case 'N':
        return "number";
    case 's':
    case 'S':
        return "string";
    case 't':
        return "table";
    default:
        return "value";
    }
}

struct manual_entry builtin_manual(struct arena *arena, const struct builtin *builtin)
{
    const char *title = builtin_title(arena, builtin);
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        size_t length = strcspn(builtins[i].usage, "(");
        if (length == strlen(title) && strncmp(builtins[i].usage, title, length) == 0) {
            return builtins[i];
        }
    }
    if (!builtin->parameters) {
        return (struct manual_entry){title, NULL};
    }
    struct text list = {.arena = arena};
    const char *separator = "";
    for (const char *letter = builtin->parameters; *letter; letter++) {
        if (*letter == '|') {
            text_append(&list, list.length ? " [" : "[");
        } else {
            text_print(&list, "%s%s", separator,
                       *letter == '*' ? "..." : name_of_parameter(*letter));
            separator = ", ";
        }
    }
    return (struct manual_entry){arena_format(arena, "%s(%s%s)", title, text_string(&list),
                                              strchr(builtin->parameters, '|') ? "]" : ""),
                                 NULL};
}

const char *declaration_doc(const struct declaration *declaration)
{
    static const char *const messages[BUILTIN_MESSAGE_COUNT] = {
        [MESSAGE_TICK] = "Comes every tick, in a wave for each state. It is read-only.",
        [MESSAGE_SPAWNED] =
            "Comes once the entity's components are installed and its children spawned.",
        [MESSAGE_DESTROYED] =
            "Comes as the entity is torn down, while its children are still there.",
        [MESSAGE_INSTALLED] = "Comes to a component when an entity gets it.",
        [MESSAGE_UNINSTALLED] = "Comes to a component when its entity loses it.",
        [MESSAGE_LOADED] = "Comes to every entity after a save is loaded.",
    };
    if (declaration->doc || declaration->span.source) {
        return declaration->doc;
    }
    return declaration->kind == DECLARATION_MESSAGE ? messages[declaration->index]
           : declaration->kind == DECLARATION_FIELD ? "The seconds that this tick covers."
                                                    : NULL;
}

const char *parameter_doc(const struct lua_local *local)
{
    static const char *const docs[] = {
        "The component that the handler belongs to.",
        "The message. The rest of the pipe and the sender see what is changed in it.",
        "The entity that has `self`.",
        "The entity whose pipe the handler has joined.",
    };
    return is_handler_parameter(local) ? docs[local->index] : NULL;
}
