//! The chart in the docs: each shader's speed beside naga, by its size.

use std::path::Path;

use plotters::prelude::*;

/// One shader: its size in kilobytes, and how many times faster than naga it compiled.
pub type Point = (f64, f64);

pub fn draw(path: &Path, series: [(&str, Vec<Point>); 2]) -> crate::Result<()> {
    let all = || series.iter().flat_map(|(_, points)| points);
    let sizes = || all().map(|point| point.0);
    let (smallest, largest) = (sizes().fold(f64::MAX, f64::min), sizes().fold(0.0, f64::max));
    let fastest = all().map(|point| point.1).fold(1.0, f64::max);

    let page = SVGBackend::new(path, (760, 420)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(52)
        .build_cartesian_2d((smallest * 0.8..largest * 1.25).log_scale(), 0.0..fastest.ceil() + 1.0)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&|size| format!("{size}"))
        .y_label_formatter(&|ratio| format!("{ratio}x"))
        .x_desc("source size in KB")
        .y_desc("speed, where naga is 1x")
        .draw()?;
    for ((name, points), colour) in series.iter().zip([RGBColor(0, 114, 178), RGBColor(230, 159, 0)]) {
        let dot = colour.mix(0.7).filled();
        chart
            .draw_series(points.iter().map(|&point| Circle::new(point, 3, dot)))?
            .label(*name)
            .legend(move |(x, y)| Circle::new((x + 12, y), 4, dot));
    }
    chart.configure_series_labels().label_font(("sans-serif", 15)).position(SeriesLabelPosition::UpperLeft).draw()?;
    Ok(page.present()?)
}
