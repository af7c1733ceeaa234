/* Worlds written as scenes, and loaded again. */
#include "stage.h"

#include <stdlib.h>

static void expect_text(const char *found, const char *expected)
{
    char *json = requote(expected);
    assert_string_equal(found, json);
    free(json);
}

static void a_world_reads_like_a_level(void **state)
{
    stage *on = *state;
    load(on, "{'globals': {'Hero': 'Camp/Guard', 'Session': 4},"
             " 'Camp': {'type': 'Entity', 'value': {"
             "   'Guard': {'type': 'Goblin', 'value': {'Hostile': null,"
             "     'Sprite': {'Texture': 3}, 'Patrols': {'type': 'integer', 'value': 2}}},"
             "   'x': {'type': 'Gun', 'name': null, 'value': {'Sight': null}},"
             "   'y': {'type': 'Entity', 'name': 'a/b'}}},"
             " 'Chest': {'type': 'Entity', 'value': {'Things': {'Friends': ['Camp/x', null],"
             "   'Flat': [0.1, -2], 'Label': 'a\\'\\\\\\u0001\\n'}}}}");
    ntl_spawn(on->gateway, Camp_Entity_id);
    expect_text(write_out(on, &(ntl_scene_write_desc){.names = on->scene}),
                "{\n"
                "  'globals': {'Gravity': 9.8, 'Weather': 'fair', 'Hero': 'Camp/Guard'},\n"
                "  'Camp': {'type': 'Entity', 'value': {\n"
                "    'Guard': {'type': 'Goblin', 'value': {\n"
                "      'Health': {'Points': 30, 'Most': 100},\n"
                "      'Armor': {'Rating': 3},\n"
                "      'Sprite': {'Frame': 0},\n"
                "      'Hostile': null,\n"
                "      'Patrols': {'type': 'integer', 'value': 2}\n"
                "    }},\n"
                "    'Gun#1': {'type': 'Gun', 'name': null, 'value': {\n"
                "      'Health': {'Points': 10, 'Most': 10},\n"
                "      'Sight': null\n"
                "    }},\n"
                "    'Entity#1': {'type': 'Entity', 'name': 'a/b', 'value': {}}\n"
                "  }},\n"
                "  'Chest': {'type': 'Entity', 'value': {\n"
                "    'Things': {\n"
                "      'Flag': false,\n"
                "      'Label': 'a\\'\\\\\\u0001\\n',\n"
                "      'Flat': [0.1, -2.0],\n"
                "      'Solid': [0.0, 0.0, 0.0],\n"
                "      'Color': [0.0, 0.0, 0.0, 0.0],\n"
                "      'Kind': 'Physical',\n"
                "      'Drops': 'Goblin',\n"
                "      'Hand': {'Holds': 'Gun', 'Count': 9, 'Giver': null},\n"
                "      'Grid': [[0, 0], [0, 0], [0, 0]],\n"
                "      'Bag': [{'Holds': null, 'Count': 5, 'Giver': null}],\n"
                "      'Friends': ['Camp/Gun#1', null]\n"
                "    }\n"
                "  }},\n"
                "  'Entity#1': {'type': 'Entity', 'value': {}}\n"
                "}\n");
}

static void a_parent_limits_what_is_written(void **state)
{
    stage *on = *state;
    load(on, "{'Far': {'type': 'Entity'}, 'Room': {'type': 'Entity', 'value': {"
             "  'A': {'type': 'Entity', 'value': {'Follow': {'Leader': '..'}}},"
             "  'B': {'type': 'Entity', 'name': null, 'value': {'Follow': {'Leader': 'Far'}}}}}}");
    ntl_scene_write_desc room = {.parent = at(on, "Room")};
    expect_text(write_out(on, &room), "{\n"
                                      "  'A': {'type': 'Entity', 'value': {\n"
                                      "    'Follow': {'Leader': '/'}\n"
                                      "  }},\n"
                                      "  'Entity#1': {'type': 'Entity', 'name': null, 'value': {\n"
                                      "    'Follow': {'Leader': null}\n"
                                      "  }}\n"
                                      "}\n");
    expect_text(write_out(on, &(ntl_scene_write_desc){.parent = at(on, "Far")}), "{}\n");

    ntl_destroy(on->gateway, room.parent);
    ntl_buffer buffer;
    assert_int_equal(ntl_scene_write_memory(on->gateway, &buffer, &room), NTL_GONE);
    assert_null(buffer.data);
    assert_non_null(journal_take(&on->log, NTL_LOG_ERROR, "the parent is gone"));
}

static void spoil(ntl_context *context, void *data)
{
    ntl_entity entity = *(const ntl_entity *)data;
    Camp_Things *things = Camp_context_get_Things(context, entity);
    memset(things->Label, 'x', sizeof things->Label);
    things->Label[0] = (char)0xFF;
    things->Label[7] = (char)0xC3;
    things->Kind = 3;
    things->Friends.count = 1000;
    ntl_context_attach(context, ntl_context_spawn(context, Camp_Entity_id, NULL, 0), entity,
                       "\xED\xA0\x80");
}

static void what_c_code_has_spoiled_is_shown(void **state)
{
    stage *on = *state;
    load(on, "{'E': {'type': 'Entity', 'value': {'Things': {}}}}");
    ntl_call(on->gateway, spoil, &(ntl_entity){at(on, "E")});
    const char *text = write_out(on, NULL);
    assert_non_null(strstr(text, "\"Label\": \"\\ufffdxxxxxx\\ufffd\""));
    assert_non_null(strstr(text, "\"Kind\": 3"));
    assert_non_null(strstr(text, "\"Friends\": [null, null, null]"));
    assert_non_null(strstr(text, "\"name\": \"\\ufffd\\ufffd\\ufffd\""));
}

static void running_out_of_memory_gives_no_half_text(void **state)
{
    stage *on = *state;
    load(on, "{'T': {'type': 'Tank', 'value': {'Things': {'Friends': ['./Driver']}}}}");
    ntl_scene_write_desc named = {.names = on->scene};
    const char *whole = write_out(on, &named);
    ntl_buffer buffer = {0};
    for (size_t granted = 0; !buffer.data; granted++) {
        ledger_refuse(&on->accounts, granted, 1);
        ntl_status status = ntl_scene_write_memory(on->gateway, &buffer, &named);
        ledger_refuse(&on->accounts, 0, 0);
        assert_int_equal(status, buffer.data ? NTL_OK : NTL_NO_MEMORY);
        assert_int_equal(journal_skip(&on->log), status != NTL_OK);
    }
    assert_string_equal(buffer.data, whole);
    ntl_buffer_free(&buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGED(a_world_reads_like_a_level),
        STAGED(a_parent_limits_what_is_written),
        STAGED(what_c_code_has_spoiled_is_shown),
        STAGED(running_out_of_memory_gives_no_half_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
