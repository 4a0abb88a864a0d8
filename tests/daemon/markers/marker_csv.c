/* POST /markers with CSV. */
#include "tests/support/api.h"
#include "tests/support/config.h"

#define MILL "{'id':'a','name':'Zoë; Mill, old','x':120.5,'y':-40}"

static struct reply send_csv(struct daemon *daemon, const char *source)
{
    return post(daemon->admin, "/markers", json(source));
}

TEST(a_sheet_reads_alike_however_it_was_saved)
{
    static const char *const files[] = {
        "id,name,x,y\na,'Zoë; Mill, old',120.5,-40",
        BYTE_ORDER_MARK "ID,Name,X,Y\r\na,'Zoë; Mill, old',120.5,-40\r\n\r\n",
        BYTE_ORDER_MARK "id;name;x;y;;\r\n;;;;;\r\na;'Zoë; Mill, old';120,500;-40;;\r\n",
        "sep=;\r\nid;name;x;y\r\na;'Zoë; Mill, old';120,5;-4,00E+01\r\n",
        "'id','name','x','y'\r'a','Zoë; Mill, old','120,5','-40'\r",
        "id,name,x,y\na,'Zoë; Mill, old','120,500','-40,0'",
        "id;name;x;y\na;'Zoë; Mill, old';120.500;-40.0",
        "\n id , name , x , y , height\n a , 'Zoë; Mill, old' , 120.5 , -40\n",
        "id\tgroup\tname\tx\ty\na\t\tZoë; Mill, old\t120.5\t-40\n",
    };
    struct daemon *daemon = serve();
    for (size_t i = 0; i < COUNT(files); i++) {
        expect_json(send_csv(daemon, files[i]), "{'written':1,'ids':['a']}");
        struct reply stored = expect_json(get(daemon->admin, "/markers/a"), MILL);
        ck_assert_uint_eq(json_object_size(json_of(stored)), 5);
        expect_status(del(daemon->admin, "/markers/a"), 204);
    }
}

TEST(a_sheet_is_in_the_encoding_that_its_mark_or_its_type_names)
{
    struct daemon *daemon = serve();
    write_file("sheet", bytes_of("id\tname\tx\ty\r\na\tZoë €\t1\t2\r\n"));
    run_shell("iconv -f UTF-8 -t UTF-16 sheet > wide; iconv -f UTF-8 -t CP1252 sheet > narrow");
    expect_json(post(daemon->admin, "/markers?layer=wide", read_file("wide")), "{'written':1}");
    expect_json(get(daemon->admin, "/markers/a?layer=wide"), "{'name':'Zoë €','y':2}");
    struct request narrow = {"POST",
                             "/markers",
                             read_file("narrow"),
                             {"Content-Type: text/csv; charset=\"Windows-1252\""}};
    expect_json(ask(daemon->admin, narrow), "{'written':1}");
    expect_json(get(daemon->admin, "/markers/a"), "{'name':'Zoë €','y':2}");
    narrow.headers[0] = "Content-Type: text/csv; charset=EBCDIC-US";
    expect_problem(ask(daemon->admin, narrow), 400, "charset is unknown");
}

TEST(every_kind_of_field_has_its_column)
{
    struct daemon *daemon = serve();
    expect_json(
        send_csv(
            daemon,
            "id,layer,name,x,y,colour,edge,targets,shape,description,data.Owner,discoverable\r\n"
            "007,towns,1984,1,2,#fc0,TRUE,'map, compass','{''circle'':2}','a\r\nb',Ann,yes\r\n"
            ",,,3,4\r\n"),
        "{'written':2}");
    expect_json(
        get(daemon->admin, "/markers/007?layer=towns"),
        "{'name':'1984','discoverable':true,'color':'#fc0','edge':true,'targets':['map','compass'],"
        "'shape':{'circle':2},'description':'a\\nb','data':{'Owner':'Ann'}}");
    expect_json(get(daemon->guest, "/markers"), "{'markers':[{'layer':'world','x':3,'y':4}]}");
}

TEST(a_mistake_is_named_with_its_row_and_nothing_is_stored)
{
    static const struct {
        const char *file, *cause;
        int status;
    } mistakes[] = {
        {"x,y\r\n1,2\r\n\r\n3,north\r\n", "row 4: column y: \"north\" is not a number", 400},
        {"name,x,y\n'two\nlines',1,2\nb,3,\n", "row 3: a marker needs \"y\"", 400},
        {"x,y,layer\n1,2,a b\n", "row 2: \"a b\" is not a layer", 400},
        {"x,y\n1,5,2,5\n", "row 2: it has 4 cells", 400},
        {"x,y\n'1,234',2\n", "could be thousands", 400},
        {"x;y\n1.234;2\n3,5;4\n", "row 2: a number like 1.234 could be thousands", 400},
        {"x;y\n7;2\n1.234;-2.500\n", "row 3: a number like 1.234 could be thousands", 400},
        {"x;y\n1.234,5;2\n", "thousands separators", 400},
        {"x,y,edge\n1,2,maybe\n", "true or false", 400},
        {"x,y,name\n1,2,'open\n3,4,b\n", "row 2: a quote is unmatched", 400},
        {"x,y,Notes\n1,2,a\n", "data.notes", 400},
        {"Camp,1,2\n", "first row names the columns", 400},
        {"x,y,X\n", "two columns", 400},
        {"name,x\na,1\n", "columns x and y", 400},
        {"x,y,\n1,2,3\n", "column 3 has no name", 400},
        {"x,y,name\n1,2,Zo\xeb\n", "CSV UTF-8", 400},
        {"\xff\xfex", "CSV UTF-8", 400},
        {"x,y\n1,1\n2,2\n3,3\n", "limits.batch_markers", 422},
    };
    struct daemon *daemon = serve_config("{'limits':{'batch_markers':2}}");
    for (size_t i = 0; i < COUNT(mistakes); i++)
        expect_problem(send_csv(daemon, mistakes[i].file), mistakes[i].status, mistakes[i].cause);
    struct request empty = {"POST", "/markers", .headers = {"Content-Type: text/csv"}};
    expect_problem(ask(daemon->admin, empty), 400, "header row");
    ck_assert_uint_eq(
        json_array_size(json_object_get(json_of(get(daemon->admin, "/markers")), "markers")), 0);
}

TEST(a_layer_column_needs_the_right_to_that_layer)
{
    struct daemon *daemon = serve();
    struct client *editor = grant(daemon, "'role':'write','layers':['towns']");
    expect_status(post(editor, "/markers?layer=towns", bytes_of("x,y\n1,2\n")), 200);
    expect_status(post(editor, "/markers", bytes_of("x,y,layer\n1,2,towns\n1,2,world\n")), 403);
}

TEST(a_row_of_totals_is_refused_by_its_number)
{
    struct daemon *daemon = serve();
    static const char *const totals[] = {"id,name,x,y\na,Mill,1.5,-4\nb,Farm,10,30\nTotal,,11.5,26",
                                         "name,x,y\nMill,1.5,-4\nFarm,10,30\nSUMME:,11.5,26",
                                         "name,x,y\nMill,1.5,-4\nFarm,10,30\n,11.5,26"};
    for (size_t i = 0; i < COUNT(totals); i++)
        expect_problem(send_csv(daemon, totals[i]), 400,
                       "row 4: it looks like a sheet's \"Total\"");
    expect_json(get(daemon->admin, "/markers"), "{'markers':[]}");
    expect_json(send_csv(daemon, "name,x,y\nA,1,1\nB,2,2\nC,3,3\nTotal,50,9"), "{'written':4}");
}

TEST(a_map_with_a_z_axis_takes_the_games_own_coordinates)
{
    write_file("config.json", json("{'maps':[{'id':'main','axes':{'y':{'name':'z','sign':-1}}}]}"));
    struct daemon *daemon = serve("--config", "config.json");
    expect_status(send_csv(daemon, "id,x,y,z\na,100,64,-200"), 200);
    expect_status(send_csv(daemon, "id,X,Z\nb,-1.5,7"), 200);
    expect_status(put(daemon->admin, "/markers/c", json("{'x':1,'y':2}")), 201);
    expect_json(get(daemon->admin, "/markers"),
                "{'markers':[{'x':100,'y':200,'height':64},{'x':-1.5,'y':-7},{'x':1,'y':2}]}");
    expect_json(
        ask(daemon->admin, (struct request){"PATCH", "/markers/a", .body = json("{'y':70,'z':5}")}),
        "{'x':100,'y':-5,'height':70}");
    expect_json(put(daemon->admin, "/markers/a", json("{'x':1,'z':2,'height':3}")),
                "{'x':1,'y':-2,'height':3}");
    expect_problem(put(daemon->admin, "/markers/a", json("{'x':1,'y':1,'z':2,'height':3}")), 400,
                   "is its height");
    stop(daemon);
    expect_problem(put(serve()->admin, "/markers/a", json("{'x':1,'y':1,'z':2}")), 400,
                   "axes name none");
}
