/* C++ functions, called from a script. */
#ifndef TESTS_CPP_BINDINGS_HPP
#define TESTS_CPP_BINDINGS_HPP

#include <stdexcept>

#include "check.hpp"

/* A compiled and loaded script, whose Main has been started. */
class running_script {
  public:
    running_script(tk::world &world, const tk::bindings &game, const char *source)
        : world_(world), modules_{&tk_core_module, game} {
        def_.modules = modules_;
        def_.module_count = 2;
        def_.on_print = [](tk_world *, const char *line, size_t size) {
            note({line, size});
        };
        compile(source);
        script_ = tk_script_load(world, &def_);
        tk_invocation main{script_, "Main", nullptr, 0};
        tk_task_def def = tk_script_task(&main);
        task = tk_spawn(world, &def);
    }

    ~running_script() {
        tk::world ending(std::move(world_));
        ending.kill(task);
        (void)tk::world(std::move(ending));
        for (tk_bytecode code : versions_) {
            tk_bytecode_free(code);
        }
    }

    tk_status reload(const char *source) {
        compile(source);
        return tk_script_reload(script_, &def_);
    }

    tk::task task{};

  private:
    void compile(const char *source) {
        tk_compile_def def{};
        def.path = "test.tks";
        def.source = source;
        def.modules = modules_;
        def.module_count = 2;
        versions_.push_back(tk_compile(&def));
        def_.bytecode = versions_.back().bytes;
        def_.bytecode_size = versions_.back().size;
        CHECK(def_.bytecode != nullptr);
    }

    tk::world &world_;
    const tk_module *modules_[2];
    tk_script_def def_{};
    tk_script *script_ = nullptr;
    std::vector<tk_bytecode> versions_;
};

struct door {
    uint32_t number;
};

template <> struct tk::script_type<door> {
    static constexpr const char *name = "door";

    static door get(tk_host_call *call, size_t index) {
        return {tk_arg_handle(call, index).slot};
    }

    static void set(tk_host_call *call, door value) {
        tk_return_handle(call, {value.number, 1});
    }
};

enum class side : uint8_t { left, right };

struct purse {
    int coins = 0;

    int add(int more) noexcept {
        return coins += more;
    }
};

static double half(float number) {
    return number / 2;
}

TEST(types_are_deduced) {
    purse savings;
    tk::bindings game;
    game.add(TK_BIND_TYPE("door"))
        .function("Half", half)
        .function("Add", &purse::add, &savings)
        .function("Join(a, b = \"x, y\")",
                  [](const std::string &a, std::string_view b) { return a + std::string(b); })
        .function("Frame", [](tk::world_ref own) { return tk_frame(own); })
        .function("Jiffies", [](tk::duration time) { return tk_duration_jiffies(time); })
        .function("IsRight", [held = std::make_unique<int>()](side s) { return s == side::right; })
        .function("Door", [](uint32_t number) { return door{number}; })
        .function("door.Knock(times)", [](door d, int times) { return int(d.number) * times; });
    const tk_module *table = game;
    CHECK(std::string(table->bindings[3].declaration) ==
          "Join(a as string, b as string = \"x, y\") as string");
    running_script script(world, game, R"(SUB WAIT Main()
        print Half(3.0)
        print Add(2) + Add(3)
        print Join("a", "b") & Join("c")
        print Frame() + Jiffies(1 sec)
        if IsRight(1) then print Door(6).Knock(7)
        print IsRight(256)
    END SUB)");
    steps(world, 1);
    CHECK_STORY("1.5 7 abcx, y 301 42");
    CHECK_REFUSAL("out of range");
}

TEST(a_bound_task_unwinds_and_lives_through_a_reload) {
    tk::bindings game;
    game.task("Fade(time)", [](tk::self self, tk::duration time) {
        probe own("fade");
        return self.wait(time) ? 5 : 0;
    });
    std::string source = "SUB WAIT Main()\n dim n as long\n n = wait Fade(10 ms)\n print n\n"
                         " wait Fade(9 sec)\nEND SUB\n";
    running_script script(world, game, source.c_str());
    steps(world, 2);
    CHECK(script.reload((source + "SUB Other()\nEND SUB\n").c_str()) == TK_OK);
    steps(world, 1);
    CHECK_STORY("~fade 5");
    world.kill(script.task);
    CHECK_STORY("~fade");
}

#if TK_PRIVATE_THROWS_TO_UNWIND
TEST(an_exception_is_an_error_at_the_scripts_line) {
    tk::bindings game;
    game.function("Jam", [] { throw std::logic_error("jammed"); });
    game.task("Snap", [](tk::self) { throw 1; });
    running_script script(world, game,
                          "SUB WAIT Other()\n wait Snap\n print 1\nEND SUB\n"
                          "SUB WAIT Main()\n start Other\n Jam\n print 2\nEND SUB\n");
    steps(world, 2);
    CHECK(!refusals.empty() && refusals[0].find("test.tks:7") != std::string::npos);
    CHECK_REFUSAL("logic_error: jammed");
    CHECK_REFUSAL("it threw");
    CHECK(!world.alive(script.task));
}
#endif

#endif
