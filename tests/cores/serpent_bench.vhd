-- Resets Serpent's key schedule after some steps, gives it that number as a key, and encrypts a block of zeros.

library ieee;
  use ieee.std_logic_1164.all;
  use ieee.numeric_std.all;

library work;
  use work.AXIS_pkg.all;
  use work.serpent_pkg.all;
  use std.textio.all;

entity serpent_bench is
end entity serpent_bench;

architecture behaviour of serpent_bench is

  constant STEPS : integer_vector := (0, 1, 6, 70, 141, 142);

  signal clk   : std_logic := '0';
  signal rst   : std_logic := '0';
  signal start : std_logic := '0';
  signal valid : std_logic := '0';
  signal done  : std_logic;
  signal key   : block_t;
  signal keys  : blocks_t(0 to SERPENT_ROUNDS);
  signal dout  : block_t;

begin

  schedule : entity work.serpent_key_schedule
    port map (
      clk   => clk,
      rst   => rst,
      key   => key,
      start => start,
      done  => done,
      keys  => keys
    );

  pipeline : entity work.serpent_pipeline
    generic map (
      G_INVERSE => false
    )
    port map (
      clk   => clk,
      keys  => keys,
      valid => valid,
      din   => ZERO,
      dout  => dout
    );

  drive : process is

    file listing : text open write_mode is "blocks.txt";

    procedure tick (cycles : natural) is
    begin
      for cycle in 1 to 2 * cycles loop
        wait for 5 ns;
        clk <= not clk;
      end loop;
    end procedure tick;

    procedure pulse (signal wire : out std_logic) is
    begin
      wire <= '1';
      tick(1);
      wire <= '0';
    end procedure pulse;

  begin

    pulse(rst);
    for trial in STEPS'range loop
      key <= (others => '1');
      pulse(start);
      tick(STEPS(trial));
      pulse(rst);
      key <= std_logic_vector(to_unsigned(STEPS(trial), key'length));
      pulse(start);
      for cycle in 1 to 200 loop
        exit when done = '1';
        tick(1);
      end loop;
      pulse(valid);
      tick(SERPENT_ROUNDS);
      write(listing, to_hstring(dout) & LF);
    end loop;
    wait;

  end process drive;

end architecture behaviour;
