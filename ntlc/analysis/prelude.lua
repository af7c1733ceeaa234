-- What compiled code does for metamethods, and for the built-ins that call back into Lua.
--
-- Each function is compiled for the types of its caller, so most of its tests fold away. A string
-- passed as `key` or `pattern` counts as a type of its own. Every global here names a built-in:
-- `c.` those of natives.c, `p.` the functions below that only ntlc calls, `e.` and `v.` methods.
-- An error is blamed on the line of the game that led here.
--
--     is(x, "table")    in a condition: whether x is of that kind; see ir/kinds.c
--     raw(operation)    without metamethods, and not by a function of this file
--     raw[t][k] = v     likewise
--     try(call)         as a result: true and its results, or false and its error

-- It defines the standard names, so it may set them.
-- luacheck: globals c copy e each is p raw try v vec2 vec3 vec4, ignore 121 122
-- luacheck: globals nearest referrers within within_box
-- luacheck: globals prototype_methods prototypes without

-- Metamethods

function p.metafield(value, key)
    if is(value, "table") then
        local metatable = c.metatable(value)
        if metatable then return raw(metatable[key]) end
    end
    return nil
end

function p.handler(key, a, b)
    local handler = p.metafield(a, key)
    if handler == nil then return (p.metafield(b, key)) end
    return handler
end

-- As a key, a vector has no lane of -0.0.
function p.vector_key(key)
    if is(key, "vec2") then return key + vec2() end
    if is(key, "vec3") then return key + vec3() end
    return key + vec4()
end

function p.inherited(object, key, depth)
    local handler = p.metafield(object, "__index")
    if handler == nil then return nil end
    if is(key, "vector") then key = p.vector_key(key) end
    if is(handler, "function") then return (handler(object, key)) end
    if not is(handler, "table") then return handler[key] end
    local value = raw(handler[key])
    if value ~= nil then return value end
    if depth >= 2000 then c.raise("'__index' chain too long; possible loop", 1) end
    return p.inherited(handler, key, depth + 1)
end

function p.get(object, key)
    if is(object, "table") then
        local value = raw(object[key])
        if value ~= nil then return value end
        return (p.inherited(object, key, 1))
    elseif is(object, "string") then
        return string[key]
    elseif is(object, "reference") then
        return raw(object[key])
    elseif is(object, "entity") then
        return e[key] or raw(object[key])
    elseif is(object, "prototype") then
        return prototype_methods[key] or raw(object[key])
    elseif is(object, "declaration") then
        return raw(object[key])
    elseif is(object, "vec2") then
        return v[key] or raw(object[key])
    elseif is(object, "vec3") then
        return v[key] or raw(object[key])
    elseif is(object, "vec4") then
        return v[key] or raw(object[key])
    end
    return raw(object[key])
end

function p.set(object, key, value)
    if is(object, "table") then
        local handler = nil
        if raw(object[key]) == nil and not c.is_frozen(object) then
            handler = p.metafield(object, "__newindex")
        end
        if handler == nil then
            raw[object][key] = value
        elseif is(handler, "function") then
            if is(key, "vector") then key = p.vector_key(key) end
            handler(object, key, value)
        else
            handler[key] = value
        end
    elseif is(object, "reference") then
        raw[object][key] = value
    else
        raw[object][key] = value
    end
end

function p.call(callee, ...)
    if is(callee, "function") then return raw(callee(...)) end
    if is(callee, "declaration") then return raw(callee(...)) end
    local handler = p.metafield(callee, "__call")
    if handler == nil then return raw(callee(...)) end
    return handler(callee, ...)
end

-- Each branch knows one more operand's kind.
function p.apply(key, a, b)
    if is(b, "number") then return (c.apply(key, a, b)) end
    if is(b, "vec2") then return (c.apply(key, a, b)) end
    if is(b, "vec3") then return (c.apply(key, a, b)) end
    if is(b, "vec4") then return (c.apply(key, a, b)) end
    return (c.apply(key, a, b))
end

function p.arithmetic(key, a, b)
    if is(a, "vec2") then return (p.apply(key, a, b)) end
    if is(a, "vec3") then return (p.apply(key, a, b)) end
    if is(a, "vec4") then return (p.apply(key, a, b)) end
    local handler = p.handler(key, a, b)
    if handler ~= nil then return (handler(a, b)) end
    if is(a, "number") then return (p.apply(key, a, b)) end
    return (c.apply(key, a, b))
end

function p.order(key, a, b)
    if is(a, "number") and is(b, "number") then return (c.apply(key, a, b)) end
    if is(a, "string") and is(b, "string") then return (c.apply(key, a, b)) end
    local handler = p.handler(key, a, b)
    if handler ~= nil then return not not handler(a, b) end
    if key == "__lt" then c.refuse("local _1, _2 = ... return _1 < _2", a, b) end
    handler = p.handler("__lt", b, a)
    if handler ~= nil then return not handler(b, a) end
    c.refuse("local _1, _2 = ... return _1 <= _2", a, b)
end

function p.equal(key, a, b)
    if c.apply(key, a, b) then return true end
    if is(a, "table") and is(b, "table") then
        local handler = p.handler(key, a, b)
        if handler ~= nil then return not not handler(a, b) end
    end
    return false
end

function p.length(key, value)
    if is(value, "table") then
        local handler = p.metafield(value, key)
        if handler ~= nil then return (handler(value, value)) end
        return raw(#value)
    end
    if is(value, "string") then return raw(#value) end
    if is(value, "reference") then return raw(#value) end
    return raw(#value)
end

function p.concatenate(a, ...)
    if c.count(...) == 0 then return a end
    local b = p.concatenate(...)
    local handler = p.handler("__concat", a, b)
    if handler ~= nil then return (handler(a, b)) end
    return raw(a .. b)
end

function p.check_closable(value, name)
    if value and p.metafield(value, "__close") == nil then
        c.raise("variable '" .. name .. "' got a non-closable value", 1)
    end
end

function p.close(value, reason)
    if value then p.metafield(value, "__close")(value, reason) end
end

-- What the innermost xpcall makes of an error that has just been caught.
function p.handled(reason)
    local handler = c.swap_handler(nil)
    if handler and not c.was_handled() then reason = select(2, p.try(handler, reason)) end
    c.swap_handler(handler)
    return reason
end

function p.close_and_raise(value, reason)
    reason = p.handled(reason)
    p.close(value, reason)
    c.resume(reason)
end

function p.assign_global(name)
    c.refuse("_ENV[...] = nil", name)
end

function p.refuse_member(members, name)
    c.refuse("local _1, _2 = ... return _ENV[_1][_2]", c.metatable(members)["members of"], name)
end

function p.describe_error(reason)
    if is(reason, "string") or is(reason, "number") or p.metafield(reason, "__tostring") then
        return (tostring(reason))
    end
    return "an error that is not a string: " .. tostring(reason)
end

-- A module that has failed to load is nil.
function p.require(module, number)
    if module == nil then c.refuse("require('=' .. ...)", number) end
    return module
end

-- The basic functions

function assert(...)
    local value, reason = ...
    if value then return value, c.drop(1, ...) end
    if c.count(...) == 0 then c.refuse("assert()") end
    if c.count(...) == 1 then c.raise("assertion failed!", 1) end
    c.raise(reason, 1)
end

function error(reason, level)
    if level == nil then c.raise(reason, 1) end
    c.raise(reason, (p.integer(level, "error(...)", reason, level)))
end

function p.try(callee, ...)
    return try(callee(...))
end

function p.end_pcall(outer, ...)
    c.swap_handler(outer)
    return ...
end

function pcall(...)
    if c.count(...) == 0 then c.refuse("pcall()") end
    return p.end_pcall(c.swap_handler(nil), p.try(...))
end

function p.end_xpcall(outer, succeeded, ...)
    if succeeded then return p.end_pcall(outer, true, ...) end
    return p.end_pcall(outer, false, (p.handled((...))))
end

function xpcall(callee, handler, ...)
    if not is(handler, "function") then c.refuse("xpcall(...)", callee, handler) end
    return p.end_xpcall(c.swap_handler(handler), p.try(callee, ...))
end

-- These two take an argument as Lua's own functions do. Otherwise `call` fails with the rest.
function p.integer(value, call, ...)
    if is(value, "integer") then return value end
    if is(value, "float") or is(value, "string") then
        local number = tonumber(value)
        local integer = number and math.tointeger(number)
        if integer then return integer end
    end
    c.refuse(call, ...)
end

function p.string(value, call, ...)
    if is(value, "string") then return value end
    if is(value, "number") then return (tostring(value)) end
    c.refuse(call, ...)
end

function select(key, ...)
    local count = c.count(...)
    if key == "#" then return count end
    local index = p.integer(key, "select(...)", key)
    if index > 0 then return c.drop(index - 1, ...) end
    if index == 0 or index < -count then c.refuse("select(...)", 0) end
    return c.drop(count + index, ...)
end

-- For a call of `select` that gives only its first result.
function p.select_one(key, ...)
    if key == "#" then return (c.count(...)) end
    local count = c.count(...)
    local index = p.integer(key, "select(...)", key)
    if index == 0 or index < -count then c.refuse("select(...)", 0) end
    return (c.pick(index > 0 and index - 1 or count + index, ...))
end

function getmetatable(...)
    local value = ...
    if c.count(...) == 0 then c.refuse("getmetatable()") end
    if is(value, "string") or is(value, "userdata") then return false end
    if not is(value, "table") then return nil end
    if p.metafield(value, "members of") then return nil end
    local substitute = p.metafield(value, "__metatable")
    if substitute ~= nil then return substitute end
    return (c.metatable(value))
end

function setmetatable(...)
    local object, metatable = ...
    if is(object, "table") and c.count(...) > 1 and (is(metatable, "table") or metatable == nil) then
        if c.is_frozen(object) then c.refuse("setmetatable(math, nil)") end
        if metatable and raw(metatable.__gc) ~= nil then c.refuse("setmetatable({}, { __gc = 1 })") end
        local old = c.former_metatable(object)
        if old and raw(old.__metatable) ~= nil then
            c.raise("cannot change a protected metatable", 1)
        end
        c.set_metatable(object, metatable)
        return object
    end
    c.refuse("setmetatable(...)", ...)
end

function rawequal(...)
    if c.count(...) < 2 then c.refuse("rawequal(...)", ...) end
    local a, b = ...
    return (c.apply("__eq", a, b))
end

function rawget(...)
    local object, name = ...
    if is(object, "table") and c.count(...) > 1 then return raw(object[name]) end
    c.refuse("rawget(...)", ...)
end

function rawset(...)
    local object, name, value = ...
    if not is(object, "table") or c.count(...) < 3 then c.refuse("rawset(...)", ...) end
    raw[object][name] = value
    return object
end

function rawlen(value)
    if is(value, "table") then return raw(#value) end
    if is(value, "string") then return #value end
    c.refuse("rawlen(...)", value)
end

function tonumber(...)
    local value, base = ...
    if base ~= nil or c.count(...) == 0 then return (raw(tonumber(...))) end
    if is(value, "number") then return value end
    if is(value, "string") then return (tonumber(value)) end
    return nil
end

-- A table with a __tostring becomes its text, and any other value stays.
function p.spelled(value)
    local handler = p.metafield(value, "__tostring")
    if handler == nil then return value end
    local text = handler(value)
    if is(text, "string") or is(text, "number") then return (tostring(text)) end
    c.raise("'__tostring' must return a string", 1)
end

function p.all_spelled(...)
    if c.count(...) == 0 then return end
    return p.spelled((...)), p.all_spelled(c.drop(1, ...))
end

function tostring(...)
    if c.count(...) == 0 then c.refuse("tostring()") end
    return (raw(tostring((p.spelled((...))))))
end

function print(...)
    return raw(print(p.all_spelled(...)))
end

-- Traversal

-- Of a map or an array by enum.
function p.next_entry(object, _, cursor)
    if is(object, "reference") and c.is_keyed(object) and c.advance(object, cursor) then
        return c.entry_key(object, cursor), (c.entry_value(object, cursor))
    end
    return nil
end

function p.entries(object)
    local cursor = c.cursor()
    c.seek(object, cursor, nil)
    return function(_, previous)
        if previous == nil then c.rewind(cursor) end
        return p.next_entry(object, nil, cursor)
    end, object, nil
end

function p.check_numbered(call, list)
    if is(list, "reference") and c.is_keyed(list) then c.refuse(call, list) end
end

function next(object, previous)
    if is(object, "table") then
        if previous ~= previous then c.raise("invalid key to 'next'", 1) end
        local name = c.next_key(object, previous)
        if name == nil then return nil end
        return name, raw(object[name])
    end
    if not is(object, "reference") then c.refuse("next(...)", object) end
    if c.is_keyed(object) then
        local cursor = c.cursor()
        if not c.seek(object, cursor, previous) then c.refuse("next(...)", object, previous) end
        return p.next_entry(object, nil, cursor)
    end
    local name = c.next_name(object, previous)
    if name == nil then return nil end
    return name, object[name]
end

function pairs(...)
    local object = ...
    if is(object, "reference") then
        if c.is_keyed(object) then return p.entries(object) end
        if c.is_sequence(object) then return p.next_item, object, nil end
        return next, object, nil
    end
    if not is(object, "table") then c.refuse("pairs(...)", ...) end
    local handler = p.metafield(object, "__pairs")
    if handler ~= nil then
        local iterator, state, control = handler(object)
        return iterator, state, control
    end
    local cursor = c.cursor()
    c.begin_keys(object, cursor)
    local latest = nil
    return function(subject, previous)
        if not rawequal(subject, object) or not (previous == nil or rawequal(previous, latest)) then
            return next(subject, previous)
        end
        if previous == nil then c.rewind(cursor) end
        local name, value = p.next_pair(object, previous, cursor)
        if name == nil then return nil end
        latest = name
        return name, value
    end, object, nil
end

function p.next_pair(object, _, cursor)
    while is(object, "table") do
        local name = c.key(object, cursor)
        if name == nil then return nil end
        local value = raw(object[name])
        if value ~= nil then return name, value end
    end
    return nil
end

-- For `for ... in pairs(t)`, which brings a cursor and so needs no closure.
function p.loop_of_pairs(cursor, ...)
    local object = ...
    if is(object, "table") and p.metafield(object, "__pairs") == nil then
        c.begin_keys(object, cursor)
        return p.next_pair, object, nil
    end
    if is(object, "reference") and c.is_keyed(object) then
        c.seek(object, cursor, nil)
        return p.next_entry, object, nil
    end
    local iterator, state, control = pairs(...)
    if is(object, "reference") then return iterator, state, control end
    return function(_, previous) return iterator(state, previous) end, nil, control
end

function p.next_item(sequence, previous)
    local i = previous or 0
    if i >= 0 and i < #sequence then return i + 1, (c.item(sequence, i + 1)) end
    return nil
end

function p.next_index(object, previous)
    local i = previous + 1
    local value = object[i]
    if value == nil then return nil end
    return i, value
end

function ipairs(...)
    local object = ...
    if c.count(...) == 0 then c.refuse("ipairs()") end
    p.check_numbered("ipairs(...)", object)
    if is(object, "reference") and c.is_sequence(object) then return p.next_item, object, 0 end
    return p.next_index, object, 0
end

-- If the value is a selector, there was no room for it.
function p.add_selector(selection, value, is_left_out)
    if not c.add_selector(selection, value, is_left_out) then
        if is(value, "table") then c.refuse("each({})") end
        c.refuse("each(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, ...)", value)
    end
end

function p.select(selection, ...)
    if c.count(...) == 0 then return end
    p.add_argument(selection, (...))
    return p.select(selection, c.drop(1, ...))
end

function p.select_before_filter(selection, ...)
    if c.count(...) == 0 then return nil end
    local value = ...
    if c.count(...) == 1 and is(value, "function") then return value end
    p.add_argument(selection, value)
    return p.select_before_filter(selection, c.drop(1, ...))
end

function p.add_argument(selection, value)
    if not is(value, "table") then return p.add_selector(selection, value, false) end
    while is(value, "table") do
        local left_out = raw(value.without)
        if left_out == nil then c.refuse("each({})") end
        p.add_selector(selection, left_out, true)
        value = raw(value.more)
    end
end

function p.without(checked, value, ...)
    p.add_selector(checked, value, true)
    if c.count(...) == 0 then return { without = value } end
    return { without = value, more = p.without(checked, ...) }
end

function without(...)
    return (p.without(c.selection(), ...))
end

function p.begin_each(loop, ...)
    p.select(loop, ...)
    c.begin_each(loop)
end

function each(...)
    local loop = c.entity_loop()
    p.begin_each(loop, ...)
    return function() return (c.next_match(loop)) end
end

function prototypes(...)
    local loop = c.prototype_loop()
    p.select(loop, ...)
    return function() return (c.next_prototype(loop)) end
end

-- Searches by a field. The numbers are those of ntl_finder_kind.

function p.is_position(value)
    if is(value, "vec2") or is(value, "vec3") then return true end
    return false
end

function p.place(finder, corner, value)
    if is(value, "entity") then
        c.center_on(finder, value)
    elseif is(value, "vec2") then
        c.place(finder, corner, value)
    elseif is(value, "vec3") then
        c.place(finder, corner, value)
    end
end

function p.begin_referrers(finder, field, target, ...)
    if not is(field, "string") or not is(target, "entity") then c.refuse("referrers(...)", field, target) end
    p.select(finder, ...)
    c.open_finder(finder, 0, field)
    c.find_referrers(finder, target)
    c.keep_answer(finder)
end

function p.begin_within(finder, field, center, radius, ...)
    if not is(field, "string") or not (is(center, "entity") or p.is_position(center)) or not is(radius, "number") then
        c.refuse("within(...)", field, center, radius)
    end
    p.select(finder, ...)
    c.open_finder(finder, 1, field)
    p.place(finder, 0, center)
    c.find_within(finder, radius)
    c.keep_answer(finder)
end

function p.begin_within_box(finder, field, low, high, ...)
    if not is(field, "string") or not p.is_position(low) or not p.is_position(high) then
        c.refuse("within_box(...)", field, low, high)
    end
    p.select(finder, ...)
    c.open_finder(finder, 2, field)
    p.place(finder, 0, low)
    p.place(finder, 1, high)
    c.find_within(finder, 0)
    c.keep_answer(finder)
end

function referrers(...)
    local finder = c.finder()
    p.begin_referrers(finder, ...)
    return function() return (c.next_found(finder)) end
end

function within(...)
    local finder = c.finder()
    p.begin_within(finder, ...)
    return function() return (c.next_found(finder)) end
end

function within_box(...)
    local finder = c.finder()
    p.begin_within_box(finder, ...)
    return function() return (c.next_found(finder)) end
end

function nearest(field, center, radius, ...)
    local filter = nil
    if is(radius, "function") and c.count(...) == 0 then filter, radius = radius, nil end
    if radius == nil then radius = math.huge end
    if not is(field, "string") or not (is(center, "entity") or p.is_position(center)) or not is(radius, "number") then
        c.refuse("local _1, _2, _3 = ... nearest(_1, _2, _3, 0)", field, center, radius)
    end
    local finder = c.finder()
    filter = p.select_before_filter(finder, ...) or filter
    c.open_finder(finder, 3, field)
    p.place(finder, 0, center)
    while true do
        c.find_nearest(finder, radius, filter)
        local found, distance = c.nearest(finder), c.distance(finder)
        if not found then return nil end
        if not filter or filter(found, distance) then return found, distance end
    end
end

function p.next_child(children, _, previous)
    if previous == nil then return children[1] end
    local cursor = c.metatable(children)
    local i = cursor.position
    if children[i] ~= previous then
        i = 1
        while children[i] ~= nil and children[i] ~= previous do i = i + 1 end
    end
    cursor.position = i + 1
    return children[i + 1]
end

function e.children(parent)
    if not is(parent, "entity") then c.refuse("local _1 = ... spawn(Entity).children(_1)", parent) end
    local children, count = {}, 0
    for child in parent:children() do
        count = count + 1
        children[count] = child
    end
    c.set_metatable(children, { __call = p.next_child, position = 1 })
    return children
end

-- copy

function p.copy(value, copies)
    if is(value, "reference") then
        local result = copies[value] or raw(copy(value))
        copies[value] = result
        return result
    end
    if not is(value, "table") then return value end
    if copies[value] then return copies[value] end
    local result = {}
    copies[value] = result
    local cursor = c.cursor()
    c.begin_keys(value, cursor)
    for name, item in function() return p.next_pair(value, nil, cursor) end do
        raw[result][name] = p.copy(item, copies)
    end
    c.set_metatable(result, (c.metatable(value)))
    return result
end

function copy(...)
    local value = ...
    if c.count(...) == 0 then c.refuse("copy()") end
    if is(value, "table") then return (p.copy(value, {})) end
    if is(value, "reference") then return (raw(copy(value))) end
    return value
end

-- math

function math.max(...)
    if c.count(...) == 0 then c.refuse("math.max()") end
    return p.greatest(...)
end

function p.greatest(best, ...)
    if c.count(...) == 0 then return best end
    local other = ...
    return p.greatest(best < other and other or best, c.drop(1, ...))
end

function math.min(...)
    if c.count(...) == 0 then c.refuse("math.min()") end
    return p.least(...)
end

function p.least(best, ...)
    if c.count(...) == 0 then return best end
    local other = ...
    return p.least(other < best and other or best, c.drop(1, ...))
end

function math.log(value, base)
    if base == nil then return (raw(math.log(value))) end
    return (raw(math.log(value, base)))
end

function math.modf(value)
    if is(value, "integer") then return value, 0.0 end
    local number = tonumber(value)
    if not number then c.refuse("math.modf(...)", value) end
    number = number + 0.0
    return number < 0 and math.ceil(number) or math.floor(number), (c.fraction(number))
end

-- string

function string.byte(text, first, last)
    if is(text, "string") and is(first, "integer") and is(last, "integer") and first == last then
        return string.byte(text, first)
    end
    if first == nil then first = 1 end
    if last == nil then last = first end
    return c.bytes(text, first, last)
end

function string.format(format, ...)
    return (raw(string.format(format, p.all_spelled(...))))
end

function string.find(text, pattern, start, is_plain)
    local call = "string.find(...)"
    text, pattern = p.string(text, call, text), p.text_of_pattern(pattern, call, text)
    local search = c.search(text, pattern, is_plain or c.is_plain(pattern), true)
    c.find(search, start == nil and 1 or p.integer(start, call, text, pattern, start))
    if not c.has_found(search) then return nil end
    if is_plain then return c.first(search), (c.last(search)) end
    return c.first(search), c.last(search), c.captures(search, pattern, false)
end

function p.text_of_pattern(pattern, call, text)
    if is(pattern, "string") then return pattern end
    return (p.string(pattern, call, text, pattern))
end

function string.match(text, pattern, start)
    local call = "string.match(...)"
    text, pattern = p.string(text, call, text), p.text_of_pattern(pattern, call, text)
    local search = c.search(text, pattern, false, true)
    c.find(search, start == nil and 1 or p.integer(start, call, text, pattern, start))
    if not c.has_found(search) then return nil end
    return c.captures(search, pattern, true)
end

function string.gmatch(text, pattern, start)
    local call = "string.gmatch(...)"
    text, pattern = p.string(text, call, text), p.text_of_pattern(pattern, call, text)
    local search = c.search(text, pattern, false, false)
    local position = start == nil and 1 or p.integer(start, call, text, pattern, start)
    return function()
        c.find(search, position)
        if not c.has_found(search) then return end
        position = c.last(search) + 1
        return c.captures(search, pattern, true)
    end
end

function string.gsub(text, pattern, replacement, most)
    local call = "string.gsub(...)"
    text, pattern = p.string(text, call, text), p.text_of_pattern(pattern, call, text)
    most = most == nil and #text + 1 or p.integer(most, call, text, pattern, replacement, most)
    local search = c.search(text, pattern, false, true)
    if is(replacement, "string") or is(replacement, "number") then
        return c.replace(search, tostring(replacement), most), (c.replaced(search))
    end
    if not is(replacement, "table") and not is(replacement, "function") then
        c.refuse(call, text, pattern, replacement)
    end
    local result, position, count = c.builder(), 1, 0
    while count < most do
        c.find(search, position)
        if not c.has_found(search) then break end
        local first, last = c.first(search), c.last(search)
        local value
        if is(replacement, "table") then
            value = replacement[c.captures(search, pattern, true)]
        else
            value = replacement(c.captures(search, pattern, true))
        end
        c.append_part(result, text, position, value and first - 1 or last)
        if is(value, "string") then
            c.append(result, value)
        elseif is(value, "number") then
            c.append(result, value)
        elseif value then
            c.raise("invalid replacement value (a " .. type(value) .. ")", 1)
        end
        position, count = last + 1, count + 1
        if c.is_anchored(search) then break end
    end
    c.append_part(result, text, position, #text)
    return c.finish(result), count
end

function p.next_code(text, position)
    return c.next_code(text, position, false)
end

function p.next_lax_code(text, position)
    return c.next_code(text, position, true)
end

function utf8.codes(text, is_lax)
    return is_lax and p.next_lax_code or p.next_code, p.string(text, "utf8.codes(...)", text), 0
end

-- table

function p.size(list)
    local size = #list
    if is(size, "integer") then return size end
    size = tonumber(size)
    size = size and math.tointeger(size)
    if not size then c.raise("object length is not an integer", 1) end
    return size
end

function p.is_plain(list)
    return p.metafield(list, "__index") == nil and p.metafield(list, "__newindex") == nil
end

function table.insert(list, ...)
    if is(list, "reference") then return raw(table.insert(list, ...)) end
    if not is(list, "table") then c.refuse("table.insert(...)", list, ...) end
    local size = p.size(list)
    if c.count(...) == 1 then
        list[size + 1] = ...
        return
    end
    if c.count(...) ~= 2 then c.refuse("table.insert({})") end
    local place, value = ...
    local position = p.integer(place, "table.insert({}, ...)", place, nil)
    if position < 1 or position > size + 1 then c.refuse("table.insert({}, 0, 0)") end
    if position <= size then
        list[size + 1] = list[size]
        if not (p.is_plain(list) and c.shift(list, position, position + 1, size - position)) then
            for i = size, position + 1, -1 do list[i] = list[i - 1] end
        end
    end
    list[position] = value
end

function table.remove(list, place)
    if is(list, "reference") then
        if place == nil then return (raw(table.remove(list))) end
        return (raw(table.remove(list, place)))
    end
    if not is(list, "table") then c.refuse("table.remove(...)", list) end
    local size = p.size(list)
    if place == nil then
        local last = list[size]
        list[size] = nil
        return last
    end
    local position = p.integer(place, "table.remove({}, ...)", place)
    if position ~= size and (position < 1 or position > size + 1) then
        c.refuse("table.remove({}, 2)")
    end
    local value = list[position]
    if position < size then
        if not (p.is_plain(list) and c.shift(list, position + 1, position, size - position)) then
            for i = position, size - 1 do list[i] = list[i + 1] end
        end
        position = size
    end
    list[position] = nil
    return value
end

function table.concat(list, separator, first, last)
    local call = "table.concat(...)"
    if not is(list, "table") and not is(list, "reference") then c.refuse(call, list) end
    p.check_numbered(call, list)
    local size = p.size(list)
    separator = separator == nil and "" or p.string(separator, call, list, separator)
    first = first == nil and 1 or p.integer(first, call, list, separator, first)
    last = last == nil and size or p.integer(last, call, list, separator, first, last)
    local result = c.builder()
    for i = first, last do
        local value = list[i]
        if is(value, "string") then
            c.append(result, value)
        elseif is(value, "number") then
            c.append(result, value)
        else
            c.refuse("local _1, _2 = ... table.concat({ [_1] = _2 }, '', _1, _1)", i, value)
        end
        if i < last then c.append(result, separator) end
    end
    return (c.finish(result))
end

function table.pack(...)
    return { n = c.count(...), ... }
end

function table.unpack(list, first, last)
    local call = "table.unpack({}, ...)"
    p.check_numbered("table.unpack(...)", list)
    first = first == nil and 1 or p.integer(first, call, first)
    last = last == nil and p.size(list) or p.integer(last, call, first, last)
    if first <= last and not math.ult(last - first, 999000) then
        c.raise("too many results to unpack", 1)
    end
    if is(list, "table") and p.metafield(list, "__index") == nil then
        return c.spread(list, first, last)
    end
    local items, count = {}, 0
    for i = first, last do
        count = count + 1
        items[count] = list[i]
    end
    return c.spread(items, 1, count)
end

function table.move(source, first, last, to, target)
    local call = "table.move(...)"
    first = p.integer(first, call, source, first)
    last = p.integer(last, call, source, first, last)
    to = p.integer(to, call, source, first, last, to)
    if target == nil then target = source end
    if not (is(source, "table") or is(source, "reference") or is(source, "string"))
        or not (is(target, "table") or is(target, "reference")) then
        c.refuse(call, source, first, last, to, target)
    end
    if last < first then return target end
    if (first <= 0 and last >= math.maxinteger + first) or to > math.maxinteger - (last - first) then
        c.refuse("table.move({}, ...)", first, last, to)
    end
    if to > last or to <= first or source ~= target then
        for i = 0, last - first do target[to + i] = source[first + i] end
    else
        for i = last - first, 0, -1 do target[to + i] = source[first + i] end
    end
    return target
end

-- The VM's merge sort, comparison for comparison.
function p.merge_sort(items, spare, first, count, before)
    local half = count // 2
    local right, stop = first + half, first + count
    if half > 1 then p.merge_sort(items, spare, first, half, before) end
    if count - half > 1 then p.merge_sort(items, spare, right, count - half, before) end
    if not before(items[right], items[right - 1]) then return end
    for i = 1, half do spare[i] = items[first + i - 1] end
    local left = 1
    while left <= half do
        local item = spare[left]
        if right < stop and before(items[right], item) then
            item, right = items[right], right + 1
        else
            left = left + 1
        end
        items[first] = item
        first = first + 1
    end
end

function p.less(a, b)
    return a < b
end

-- It sorts a copy, so that the subject changes only once the comparisons have all succeeded.
function p.sort_table(list, before)
    if c.is_frozen(list) then c.refuse("table.sort(math)") end
    local count = p.size(list)
    if count < 2 then return end
    local items = {}
    for i = 1, count do items[i] = list[i] end
    p.merge_sort(items, {}, 1, count, before)
    for i = 1, count do list[i] = items[i] end
end

function p.sort_sequence(sequence, before)
    c.check_writable(sequence)
    local original = copy(sequence)
    local order, items = {}, {}
    for i = 1, #original do order[i], items[i] = i, c.item(sequence, i) end
    if #order > 1 then
        p.merge_sort(order, {}, 1, #order, function(a, b) return before(items[a], items[b]) end)
    end
    c.rearrange(sequence, original, order)
end

function table.sort(list, before)
    p.check_numbered("table.sort(...)", list)
    if before == nil then
        before = p.less
    elseif not is(before, "function") then
        c.refuse("table.sort(...)", list, before)
    end
    if is(list, "table") then return p.sort_table(list, before) end
    if is(list, "reference") and c.is_sequence(list) then return p.sort_sequence(list, before) end
    c.refuse("table.sort(...)", list)
end
