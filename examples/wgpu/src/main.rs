//! Prints the same picture three times, once for each route: `cargo run -p shc-example-wgpu`.

use shc_example_wgpu::gpu::{Gpu, SIZE};
use shc_example_wgpu::{Result, Route, scene};

const SHADES: [char; 6] = [' ', '.', ':', '+', '*', '#'];

fn main() -> Result<()> {
    let gpu = Gpu::open(wgpu::Features::empty())?;
    for route in Route::ALL {
        println!("{route:?}");
        for row in scene::draw(&gpu, route)?.chunks(SIZE[0] as usize) {
            println!("{}", String::from_iter(row.iter().map(|&shade| SHADES.get(shade as usize).unwrap_or(&'?'))));
        }
    }
    Ok(())
}
