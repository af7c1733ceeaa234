-- The rules of rules/game.ntl over plain tables, for Lua 5.4 and LuaJIT.
-- usage: game.lua ROOMS TICKS. Prints the seconds that TICKS took, and a checksum of the events.
--
-- This is the game as one would write it for speed without NTL: a flat table for each entity,
-- direct calls for messages, a list for each side, and a wheel of timers that counts whole ticks.
-- A change to the rules must be made here too, or the checksums part.

local abs, min = math.abs, math.min

local TICK_SECONDS, TICKS_PER_SECOND = 1 / 16, 16
local WHEEL_SIZE = 128 -- more ticks than the longest delay
local REACH = 1

local SLASH, STAB, BLOW, PIERCE, FIRE, POISON = 0, 1, 2, 3, 4, 5

-- As in game.c.
local ENTERED, SHOT, CAUGHT_FIRE, DODGED, HURT, HEALED = 1, 2, 3, 4, 5, 6
local SICKENED, RECOVERED, SEARED, DIED, DROPPED, ENDED = 7, 8, 9, 10, 11, 12

local KNIGHT = { hero = true, points = 30, pace = 24, armor = 2, bonus = 2, sides = 8, kind = SLASH }
local ARCHER = { hero = true, points = 16, pace = 24, bow = true }
local CLERIC = { hero = true, points = 18, pace = 24, prayers = 3, bonus = 0, sides = 6, kind = BLOW }
local GOBLIN = {
    points = 9, pace = 20, speed = 4, bonus = 0, sides = 5, kind = STAB, nimble = 5, loot = 12,
}
local POISONER = {
    points = 9, pace = 20, speed = 4, bonus = 1, sides = 5, kind = STAB, nimble = 5, loot = 12,
    venom = 3,
}
local TROLL = {
    points = 36, pace = 28, speed = 2.5, armor = 1, bonus = 8, sides = 10, kind = BLOW, loot = 100,
    regeneration = 3,
}
local ARROW = { speed = 16, bonus = 1, sides = 4, kind = PIERCE }

local now, checksum, wheel, walkers, arrows, ended_rooms, rooms_opened

local function emit(event, detail)
    checksum = checksum + (now + 1) * (event + 16 * detail)
end

local function post(ticks, action, subject)
    local bucket = wheel[(now + ticks) % WHEEL_SIZE + 1]
    local count = bucket.count
    bucket[count + 1], bucket[count + 2], bucket.count = action, subject, count + 2
end

local function roll(room, sides)
    local state = room.luck * 48271 % 2147483647
    room.luck = state
    return state % sides + 1
end

local function nearest(x, candidates)
    local found, least = nil, math.huge
    for i = 1, #candidates do
        local other = candidates[i]
        local distance = abs(other.x - x)
        if distance < least then
            found, least = other, distance
        end
    end
    return found, least
end

local function clamp(value, most)
    return value > most and most or value < -most and -most or value
end

local function referee(room)
    if room.ended or (#room.heroes > 0 and (#room.monsters > 0 or room.ambush)) then
        return
    end
    local gold = 0
    for i = 1, #room.purses do
        gold = gold + room.purses[i].gold
    end
    room.ended = true
    ended_rooms[#ended_rooms + 1] = room
    emit(ENDED, gold * 2 + (#room.heroes > 0 and 1 or 0))
end

local function die(self)
    local room, role = self.room, self.role
    emit(DIED, 0)
    if role.loot then
        local gold = roll(room, role.loot)
        room.purses[#room.purses + 1] = { x = self.x, gold = gold }
        emit(DROPPED, gold)
    end
    self.alive = false
    local side = role.hero and room.heroes or room.monsters
    for i = 1, #side do
        if side[i] == self then
            table.remove(side, i)
            break
        end
    end
    referee(room)
end

-- Returns what got through.
local function damage(self, amount, kind)
    local role, blocked = self.role, 0
    if kind ~= POISON then
        if role.nimble and roll(self.room, role.nimble) == 1 then
            emit(DODGED, 0)
            return 0
        end
        if role.armor then
            blocked = min(role.armor, amount)
            amount = amount - blocked
        end
    end
    local left = self.points > amount and self.points - amount or 0
    self.points = left
    emit(HURT, ((amount * 4 + blocked) * 8 + kind) * 64 + left)
    if left == 0 then
        die(self)
    elseif kind == FIRE and self.regeneration then
        self.regeneration = false
        emit(SEARED, 0)
    end
    return amount
end

local function cure(self)
    self.poison = false
    emit(RECOVERED, 0)
end

local function heal(self, amount)
    local gain = min(amount, self.role.points - self.points)
    if gain > 0 then
        self.points = self.points + gain
        emit(HEALED, gain * 64 + self.points)
    end
    if self.poison then
        cure(self)
    end
end

local function throb(poison)
    local victim = poison.victim
    if not victim.alive or victim.poison ~= poison then
        return
    end
    post(TICKS_PER_SECOND, throb, poison)
    poison.doses = poison.doses - 1
    damage(victim, 2, POISON)
    if poison.doses <= 0 and victim.alive then
        cure(victim)
    end
end

local function regrow(self)
    if self.alive and self.regeneration then
        heal(self, self.regeneration)
        post(2 * TICKS_PER_SECOND, regrow, self)
    end
end

local function strike(self, target)
    local role = self.role
    local amount, kind = role.bonus + roll(self.room, role.sides), role.kind
    if self.flaming then
        amount, kind = amount + 3, FIRE
    end
    if damage(target, amount, kind) > 0 and role.venom and target.alive then
        if target.poison then
            target.poison.doses = role.venom
        else
            target.poison = { victim = target, doses = role.venom }
            post(TICKS_PER_SECOND, throb, target.poison)
            emit(SICKENED, 0)
        end
    end
end

local function pray(self)
    local heroes = self.room.heroes
    for i = 1, #heroes do
        local friend = heroes[i]
        if friend.points * 2 <= friend.role.points then
            self.prayers = self.prayers - 1
            heal(friend, 4 + roll(self.room, 6))
            return true
        end
    end
    return false
end

local function turn(self)
    if not self.alive then
        return
    end
    local room, role = self.room, self.role
    post(role.pace + 2 * roll(room, 4), turn, self)
    if self.prayers > 0 and pray(self) then
        return
    end
    local foe, distance = nearest(self.x, role.hero and room.monsters or room.heroes)
    if not foe then
        return
    end
    local gap = foe.x - self.x
    if role.bow then
        arrows[#arrows + 1] = {
            role = ARROW, room = room, x = self.x, ahead = gap, target = foe, flaming = false,
        }
        emit(SHOT, 0)
        return
    end
    if role.speed then
        self.ahead = gap - clamp(gap, REACH)
    end
    if distance <= REACH then
        strike(self, foe)
    end
end

local function enter(room, role, x)
    local self = {
        role = role, room = room, alive = true, x = x, ahead = 0, points = role.points,
        prayers = role.prayers or 0, poison = false, regeneration = role.regeneration or false,
    }
    local side = role.hero and room.heroes or room.monsters
    side[#side + 1] = self
    if role.speed then
        walkers[#walkers + 1] = self
    end
    if role.regeneration then
        post(2 * TICKS_PER_SECOND, regrow, self)
    end
    post(role.pace, turn, self)
    emit(ENTERED, 0)
end

local function spring(room)
    if room.ambush then
        room.ambush = false
        enter(room, TROLL, 20)
    end
end

local function open_room()
    rooms_opened = rooms_opened + 1
    local room = {
        luck = rooms_opened * 7919, ambush = true, ended = false,
        heroes = {}, monsters = {}, purses = {}, flames = { { x = 10 } },
    }
    post(5 * TICKS_PER_SECOND, spring, room)
    enter(room, ARCHER, 0)
    enter(room, CLERIC, 3)
    enter(room, KNIGHT, 6)
    enter(room, GOBLIN, 14)
    enter(room, POISONER, 16)
    enter(room, GOBLIN, 18)
end

local function close_room(room)
    room.ambush = false
    for _, hero in ipairs(room.heroes) do
        hero.alive = false
    end
    for _, monster in ipairs(room.monsters) do
        monster.alive = false
    end
end

local function fire_timers()
    local bucket = wheel[now % WHEEL_SIZE + 1]
    for i = 1, bucket.count, 2 do
        bucket[i](bucket[i + 1])
    end
    bucket.count = 0
end

local function move(self)
    local step = clamp(self.ahead, self.role.speed * TICK_SECONDS)
    self.x, self.ahead = self.x + step, self.ahead - step
end

local function move_walkers()
    local all = walkers
    for i = #all, 1, -1 do
        local self = all[i]
        if not self.alive then
            all[i] = all[#all]
            all[#all] = nil
        elseif self.ahead ~= 0 then
            move(self)
        end
    end
end

-- Returns whether its flight is over. A room has one arrow in the air at most, so arrows may fly in
-- any order.
local function fly(self)
    move(self)
    if not self.flaming then
        local _, distance = nearest(self.x, self.room.flames)
        if distance < 1 then
            self.flaming = true
            emit(CAUGHT_FIRE, 0)
        end
    end
    local target = self.target
    if not target.alive then
        return true
    end
    if self.ahead == 0 or abs(target.x - self.x) <= REACH then
        strike(self, target)
        return true
    end
    return false
end

local function fly_arrows()
    local all = arrows
    for i = #all, 1, -1 do
        if fly(all[i]) then
            all[i] = all[#all]
            all[#all] = nil
        end
    end
end

local function replace_ended_rooms()
    if #ended_rooms == 0 then
        return
    end
    for _, room in ipairs(ended_rooms) do
        close_room(room)
        open_room()
    end
    ended_rooms = {}
    for i = #arrows, 1, -1 do
        if arrows[i].room.ended then
            arrows[i] = arrows[#arrows]
            arrows[#arrows] = nil
        end
    end
end

local function play(rooms, ticks)
    now, checksum, rooms_opened = 0, 0, 0
    wheel, walkers, arrows, ended_rooms = {}, {}, {}, {}
    for i = 1, WHEEL_SIZE do
        wheel[i] = { count = 0 }
    end
    collectgarbage()

    local start = os.clock()
    for _ = 1, rooms do
        open_room()
    end
    for _ = 1, ticks do
        now = now + 1
        fire_timers()
        move_walkers()
        fly_arrows()
        replace_ended_rooms()
    end
    return os.clock() - start
end

-- The first game warms the JIT compiler and the heap.
local rooms, ticks = tonumber(arg[1]), tonumber(arg[2])
play(rooms, ticks)
local seconds = play(rooms, ticks)
print(string.format("%.9f %.0f", seconds, checksum))
