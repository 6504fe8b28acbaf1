//! The flags that describe a matrix of permutations.

use std::io;

use clap::Args;
use shc::Define;
use shc::permute::{Matrix, Permutations};

use super::values::{define, define_name, define_value};
use crate::files::refusal;

type Definitions = Vec<(String, Define)>;

#[derive(Args)]
#[command(next_help_heading = "Permutations")]
pub struct MatrixFlags {
    /// Build with a flag off and on, or once with each value
    #[arg(long = "permute", value_name = "NAME[=A,B,..]", value_parser = axis)]
    axes: Vec<(String, Vec<Define>)>,
    /// Build with these definitions together; repeat it to list each set
    #[arg(long = "permutation", value_name = "NAME[=VALUE],..", value_parser = definitions)]
    listed: Vec<Definitions>,
    /// Leave out the permutations that have all of these values
    #[arg(long = "exclude", value_name = "NAME[=VALUE],..", value_parser = definitions)]
    excluded: Vec<Definitions>,
}

impl MatrixFlags {
    pub fn is_given(&self) -> bool {
        !self.axes.is_empty() || !self.listed.is_empty()
    }

    /// A matrix that the library rejects is a usage error here.
    pub fn permutations(&self) -> io::Result<Permutations> {
        let matrix =
            self.axes.iter().cloned().fold(Matrix::new(), |matrix, (name, values)| matrix.values(name, values));
        let matrix = self.listed.iter().cloned().fold(matrix, Matrix::list);
        let matrix = self.excluded.iter().cloned().fold(matrix, Matrix::exclude);
        matrix.permutations().map_err(|error| refusal(error.diagnostics()[0].message()))
    }
}

fn axis(text: &str) -> Result<(String, Vec<Define>), String> {
    let (name, values) = text.split_once('=').unwrap_or((text, "false,true"));
    Ok((define_name(name)?, values.split(',').map(define_value).collect::<Result<_, _>>()?))
}

fn definitions(text: &str) -> Result<Definitions, String> {
    text.split_terminator(',').map(define).collect()
}
