-- The round keys of Serpent-128, a quarter of one a cycle. They travel along the rounds on a narrow bus, because
-- wide wires between rounds that lie far apart leave the router no room.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;
  use work.AXIS_pkg.all;
  use work.serpent_pkg.all;

entity serpent_key_schedule is
  port (
    clk   : in    std_logic;
    rst   : in    std_logic;
    key   : in    block_t;
    start : in    std_logic;
    done  : out   std_logic;
    keys  : out   blocks_t
  );
end entity serpent_key_schedule;

architecture rtl of serpent_key_schedule is

  constant GOLDEN_RATIO : serpent_word := x"9E3779B9";
  constant QUARTERS     : positive     := 4 * (SERPENT_ROUNDS + 1);
  constant PER_STOP     : positive     := 22;

  -- The first quarter waits four steps for its words, one to be picked and one for the S-box.

  function step_of (quarter : natural) return natural is
  begin
    return 6 + quarter + quarter / PER_STOP;
  end function step_of;

  constant LAST_STEP : positive := step_of(QUARTERS - 1);

  type stops_t is array (0 to (QUARTERS - 1) / PER_STOP) of serpent_word;

  -- The last eight words of the prekey, the oldest lowest.
  signal window  : std_logic_vector(255 downto 0);
  signal index   : unsigned(7 downto 0);
  signal running : std_logic;
  -- The index again, a bit for each step. It needs no reset: a stray bit runs ahead, so what it stores is replaced.
  signal at_step : std_logic_vector(0 to LAST_STEP);
  -- A quarter is the same byte of each of four words. Here it is in their lowest bytes.
  signal picked : block_t;
  signal box    : unsigned(2 downto 0);
  -- The registers of the bus, each of which serves the quarters near it.
  signal stops : stops_t;

begin

  expand : process (clk) is
    variable sum : serpent_word;
  begin
    if rising_edge(clk) then
      if in_use(running) then
        sum     := (window(31 downto 0) xor window(127 downto 96)) xor
                   (window(191 downto 160) xor window(255 downto 224)) xor
                   (GOLDEN_RATIO xor std_logic_vector(resize(index, 32)));
        window  <= rotated(sum, 11) & window(255 downto 32);
        index   <= index + 1;
        at_step <= '0' & at_step(0 to LAST_STEP - 1);
      end if;
      done <= '0';
      if running = '1' and index = LAST_STEP then
        running <= '0';
        done    <= '1';
      end if;
      if start = '1' then
        window     <= 128d"1" & swap_bytes(key);
        index      <= (others => '0');
        at_step(0) <= '1';
        running    <= '1';
      end if;
      if rst = '1' then
        running <= '0';
        done    <= '0';
      end if;
    end if;
  end process expand;

  substitute : process (clk) is
    variable lowest : natural;
    variable image  : block_t;
  begin
    if rising_edge(clk) then
      if in_use(running) then
        -- The words of a round key sink through the window while their four bytes are taken.
        picked <= (others => '0');
        for byte in 0 to 3 loop
          for word in 0 to 3 loop
            lowest := 32 * (4 + word - byte) + 8 * byte;
            if index(1 downto 0) = byte then
              picked(32 * word + 7 downto 32 * word) <= window(lowest + 7 downto lowest);
            end if;
          end loop;
        end loop;
        box <= 4 - index(4 downto 2);

        image := (others => '0');
        for number in 0 to 7 loop
          if box = number then
            image := serpent_substitute(picked, number);
          end if;
        end loop;
        stops(0)               <= image(103 downto 96) & image(71 downto 64) & image(39 downto 32) & image(7 downto 0);
        stops(1 to stops'high) <= stops(0 to stops'high - 1);
      end if;
    end if;
  end process substitute;

  store : process (clk) is
    variable lowest : natural;
  begin
    if rising_edge(clk) then
      if in_use(running) then
        for quarter in 0 to QUARTERS - 1 loop
          if at_step(step_of(quarter)) = '1' then
            for word in 0 to 3 loop
              lowest := 32 * word + 8 * (quarter mod 4);

              keys(quarter / 4)(lowest + 7 downto lowest) <= stops(quarter / PER_STOP)(8 * word + 7 downto 8 * word);
            end loop;
          end if;
        end loop;
      end if;
    end if;
  end process store;

end architecture rtl;
