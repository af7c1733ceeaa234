/* What needs Box2D's private members, joints apart; this file is compiled without access control.
 *
 * Box2D 2.4 has no calls to save a world, and its results depend on the order of its lists, which
 * follows the history of its tree. So bodies and new contacts are kept in an order of our own, and
 * the rest of what a step reads is saved. The tree then does not matter, and is built anew. */
#include "engine_state.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace ntl_physics
{

namespace
{

/* Above what any step leaves, and small enough that Box2D's products with it stay finite. */
const float most_impulse = 1e18f;

/* A dynamic body comes last: a seam is then always in a contact's first shape, and Box2D looks for
 * the pair among the second's few contacts, not among the floor's many. */
std::tuple<bool, uint64_t, uint32_t> rank_of(b2Fixture *fixture)
{
    const Piece &piece = piece_of(fixture);
    return std::make_tuple(piece.solid->form.dynamic, piece.solid->serial, piece.number);
}

b2Fixture *fixture_of(const b2BroadPhase &broad, int32 id)
{
    return static_cast<const b2FixtureProxy *>(broad.GetUserData(id))->fixture;
}

bool comes_before(const b2BroadPhase &broad, int32 a, int32 b)
{
    return rank_of(fixture_of(broad, a)) < rank_of(fixture_of(broad, b));
}

void transfer(ntl_archive *archive, b2Vec2 &value, float limit)
{
    ntl_archive_float(archive, &value.x, limit);
    ntl_archive_float(archive, &value.y, limit);
}

void transfer_direction(ntl_archive *archive, float &x, float &y)
{
    ntl_archive_float(archive, &x, 2);
    ntl_archive_float(archive, &y, 2);
    ntl_archive_expect(archive, std::fabs(x * x + y * y - 1) < 0.01f);
}

void transfer_motion(ntl_archive *archive, b2Body *body)
{
    transfer(archive, body->m_xf.p, NTL_ENGINE_MOST_METERS);
    transfer_direction(archive, body->m_xf.q.c, body->m_xf.q.s);
    transfer(archive, body->m_sweep.c, NTL_ENGINE_MOST_METERS);
    transfer(archive, body->m_sweep.c0, NTL_ENGINE_MOST_METERS);
    ntl_archive_float(archive, &body->m_sweep.a, NTL_ENGINE_MOST_RADIANS);
    ntl_archive_float(archive, &body->m_sweep.a0, NTL_ENGINE_MOST_RADIANS);
    ntl_archive_float(archive, &solid_of(body)->turns, NTL_ENGINE_MOST_RADIANS);
    transfer(archive, body->m_linearVelocity, NTL_ENGINE_MOST_SPEED);
    ntl_archive_float(archive, &body->m_angularVelocity, NTL_ENGINE_MOST_SPEED);
    ntl_archive_float(archive, &body->m_gravityScale, 1000);
    ntl_archive_float(archive, &body->m_sleepTime, b2_maxFloat);
    if (!ntl_archive_flag(archive, body->IsAwake())) {
        body->m_flags &= static_cast<uint16>(~b2Body::e_awakeFlag);
    }
}

/* A shape has contacts with all that is within these. They change only when it leaves them. */
void transfer_bounds(ntl_archive *archive, b2DynamicTree &tree, const b2FixtureProxy &proxy)
{
    b2AABB bounds = tree.GetFatAABB(proxy.proxyId);
    b2AABB fresh;
    b2Vec2 margin(b2_aabbExtension, b2_aabbExtension);
    proxy.fixture->GetShape()->ComputeAABB(&fresh, proxy.fixture->GetBody()->GetTransform(),
                                           proxy.childIndex);
    bool implied = proxy.fixture->GetBody()->GetType() == b2_staticBody &&
                   bounds.lowerBound == fresh.lowerBound - margin &&
                   bounds.upperBound == fresh.upperBound + margin;
    if (ntl_archive_flag(archive, implied)) {
        return;
    }
    transfer(archive, bounds.lowerBound, NTL_ENGINE_MOST_METERS);
    transfer(archive, bounds.upperBound, NTL_ENGINE_MOST_METERS);
    if (!archive->writer && ntl_archive_expect(archive, bounds.IsValid())) {
        tree.RemoveLeaf(proxy.proxyId);
        tree.m_nodes[proxy.proxyId].aabb = bounds;
        tree.InsertLeaf(proxy.proxyId);
    }
}

void transfer_point(ntl_archive *archive, b2ManifoldPoint &point)
{
    transfer(archive, point.localPoint, NTL_ENGINE_MOST_METERS);
    ntl_archive_float(archive, &point.normalImpulse, most_impulse);
    ntl_archive_float(archive, &point.tangentImpulse, most_impulse);
    ntl_archive_expect(archive, point.normalImpulse >= 0);
    b2ContactFeature &feature = point.id.cf;
    for (uint8 *part : {&feature.indexA, &feature.indexB, &feature.typeA, &feature.typeB}) {
        *part = static_cast<uint8>(ntl_archive_integer(archive, *part, 1));
    }
}

/* A sleeper's points are used as they are, if its island wakes in the middle of a step. */
void transfer_manifold(ntl_archive *archive, b2Contact *contact)
{
    bool touching = ntl_archive_flag(archive, contact->IsTouching());
    bool enabled = ntl_archive_flag(archive, contact->IsEnabled());
    b2Manifold &manifold = contact->m_manifold;
    uint64_t count = ntl_archive_integer(archive, static_cast<uint64_t>(manifold.pointCount), 1);
    if (!ntl_archive_expect(archive,
                            count <= b2_maxManifoldPoints && (count || !touching || !enabled))) {
        return;
    }
    if (!archive->writer) {
        contact->m_flags = touching ? static_cast<uint32>(b2Contact::e_touchingFlag) : 0;
        contact->SetEnabled(enabled);
        manifold = b2Manifold();
        manifold.pointCount = static_cast<int32>(count);
    }
    if (count == 0) {
        return;
    }
    uint64_t type = ntl_archive_integer(archive, manifold.type, 1);
    if (!ntl_archive_expect(archive, type <= b2Manifold::e_faceB &&
                                         (type != b2Manifold::e_circles || count == 1))) {
        return;
    }
    manifold.type = static_cast<b2Manifold::Type>(type);
    if (manifold.type != b2Manifold::e_circles) {
        transfer_direction(archive, manifold.localNormal.x, manifold.localNormal.y);
    }
    transfer(archive, manifold.localPoint, NTL_ENGINE_MOST_METERS);
    for (uint64_t i = 0; i < count; i++) {
        transfer_point(archive, manifold.points[i]);
    }
}

void write_proxy(ntl_archive *archive, b2Fixture *fixture)
{
    ntl_archive_entity(archive, piece_of(fixture).solid->entity);
    ntl_archive_integer(archive, piece_of(fixture).number, 4);
}

b2FixtureProxy *read_proxy(ntl_archive *archive, ntl_solid_finder *find, void *user)
{
    const ntl_solid *solid = find(user, ntl_archive_entity(archive, 0));
    uint64_t number = ntl_archive_integer(archive, 0, 4);
    b2Fixture *fixture = solid && solid->body ? body_of(solid)->GetFixtureList() : nullptr;
    while (fixture && (piece_of(fixture).solid != solid || piece_of(fixture).number != number)) {
        fixture = fixture->GetNext();
    }
    return fixture ? fixture->m_proxies : nullptr;
}

/* From the oldest, which is last in the list. */
void write_contacts(ntl_archive *archive, b2Contact *contact)
{
    while (contact && contact->m_next) {
        contact = contact->m_next;
    }
    for (; contact; contact = contact->m_prev) {
        write_proxy(archive, contact->GetFixtureA());
        write_proxy(archive, contact->GetFixtureB());
        transfer_manifold(archive, contact);
    }
}

void read_contact(ntl_archive *archive, b2ContactManager &manager, ntl_solid_finder *find,
                  void *user)
{
    b2FixtureProxy *a = read_proxy(archive, find, user);
    b2FixtureProxy *b = read_proxy(archive, find, user);
    int32 count = manager.m_contactCount;
    if (a && b) {
        manager.AddPair(a, b);
    }
    if (ntl_archive_expect(archive, manager.m_contactCount > count)) {
        transfer_manifold(archive, manager.m_contactList);
    }
}

} // namespace

void forget_moves(b2World &world)
{
    b2BroadPhase &broad = world.m_contactManager.m_broadPhase;
    for (; broad.m_moveCount > 0; broad.m_moveCount--) {
        broad.m_tree.ClearMoved(broad.m_moveBuffer[broad.m_moveCount - 1]);
    }
}

void note_move(b2Body *body)
{
    b2BroadPhase &broad = body->m_world->m_contactManager.m_broadPhase;
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        for (int32 i = 0; i < fixture->m_proxyCount; i++) {
            broad.TouchProxy(fixture->m_proxies[i].proxyId);
        }
    }
}

void find_contacts(b2World &world)
{
    world.m_contactManager.FindNewContacts();
}

bool may_meet(const b2Body *a, const b2Body *b)
{
    return b->ShouldCollide(a);
}

void drop_filtered(b2World &world)
{
    for (b2Contact *contact = world.GetContactList(), *next; contact; contact = next) {
        next = contact->GetNext();
        b2Fixture *a = contact->GetFixtureA();
        b2Fixture *b = contact->GetFixtureB();
        if (!may_collide(a, b) || !may_meet(a->GetBody(), b->GetBody())) {
            world.m_contactManager.Destroy(contact);
        }
    }
}

bool add_pairs_in_order(ntl_engine *engine)
{
    b2ContactManager &manager = engine->world.m_contactManager;
    b2BroadPhase &broad = manager.m_broadPhase;
    if (engine->pairing || broad.m_moveCount == 0) {
        return false;
    }
    b2Pair *pairs = broad.m_pairBuffer;
    b2Pair *end = std::remove_if(pairs, pairs + broad.m_pairCount, [&](const b2Pair &pair) {
        return !may_collide(fixture_of(broad, pair.proxyIdA), fixture_of(broad, pair.proxyIdB));
    });
    for (b2Pair *pair = pairs; pair != end; pair++) {
        if (comes_before(broad, pair->proxyIdB, pair->proxyIdA)) {
            std::swap(pair->proxyIdA, pair->proxyIdB);
        }
    }
    std::sort(pairs, end, [&](const b2Pair &a, const b2Pair &b) {
        return a.proxyIdA != b.proxyIdA ? comes_before(broad, a.proxyIdA, b.proxyIdA)
                                        : comes_before(broad, a.proxyIdB, b.proxyIdB);
    });
    engine->pairing = true;
    for (const b2Pair *pair = pairs; pair != end; pair++) {
        manager.AddPair(broad.GetUserData(pair->proxyIdA), broad.GetUserData(pair->proxyIdB));
    }
    engine->pairing = false;
    broad.m_pairCount = 0; /* ends Box2D's own loop */
    return true;
}

/* The list runs from the newest body to the oldest. */
void place_after(b2Body *body, b2Body *older)
{
    if (body->m_next == older) {
        return;
    }
    b2Body *newer = older->m_prev;
    body->m_world->m_bodyList = body->m_next;
    body->m_next->m_prev = nullptr;
    body->m_prev = newer;
    body->m_next = older;
    newer->m_next = body;
    older->m_prev = body;
}

b2Sweep &sweep_in(b2Body *body)
{
    return body->m_sweep;
}

} // namespace ntl_physics

using namespace ntl_physics;

void ntl_engine_transfer_body(ntl_engine *engine, ntl_archive *archive, ntl_solid *solid)
{
    b2Body *body = body_of(solid);
    if (solid->form.moves) {
        transfer_motion(archive, body);
    }
    b2DynamicTree &tree = engine->world.m_contactManager.m_broadPhase.m_tree;
    // The list has parts in the order in which they last changed.
    std::vector<b2Fixture *> fixtures;
    for (b2Fixture *fixture = body->GetFixtureList(); fixture; fixture = fixture->GetNext()) {
        fixtures.push_back(fixture);
    }
    std::sort(fixtures.begin(), fixtures.end(),
              [](b2Fixture *a, b2Fixture *b) { return rank_of(a) < rank_of(b); });
    for (b2Fixture *fixture : fixtures) {
        transfer_bounds(archive, tree, *fixture->m_proxies);
    }
}

void ntl_engine_transfer_world(ntl_engine *engine, ntl_archive *archive, ntl_solid_finder *find,
                               void *user)
{
    b2World &world = engine->world;
    transfer(archive, world.m_gravity, b2_maxFloat);
    ntl_archive_float(archive, &world.m_inv_dt0, 2e6f);
    ntl_archive_expect(archive, world.m_inv_dt0 >= 0);
    b2ContactManager &manager = world.m_contactManager;
    uint64_t count = ntl_archive_integer(archive, static_cast<uint64_t>(manager.m_contactCount), 4);
    if (archive->writer) {
        write_contacts(archive, manager.m_contactList);
        return;
    }
    for (; count && !archive->failed; count--) {
        read_contact(archive, manager, find, user);
    }
}
