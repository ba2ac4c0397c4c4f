//! Shapes and data types.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DataType {
    pub bytes: i64,
    pub torch: &'static str,
    pub cann: &'static str,
}

pub const BF16: DataType = DataType { bytes: 2, torch: "c10::BFloat16", cann: "DT_BF16" };
pub const FLOAT: DataType = DataType { bytes: 4, torch: "float", cann: "FLOAT" };
pub const LONG: DataType = DataType { bytes: 8, torch: "long int", cann: "INT64" };

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub dims: Vec<i64>,
    pub dtype: DataType,
}

impl DataType {
    pub fn of(self, dims: &[i64]) -> Tensor {
        Tensor { dims: dims.to_vec(), dtype: self }
    }
}

impl Tensor {
    pub fn elements(&self) -> i64 {
        self.dims.iter().product()
    }

    pub fn bytes(&self) -> i64 {
        self.elements() * self.dtype.bytes
    }

    /// The dimensions, separated by commas.
    pub fn shape(&self) -> String {
        self.dims.iter().map(i64::to_string).collect::<Vec<_>>().join(",")
    }

    /// One text for each tensor, joined.
    pub fn list(tensors: &[Tensor], separator: &str, text: impl Fn(&Tensor) -> String) -> String {
        tensors.iter().map(text).collect::<Vec<_>>().join(separator)
    }
}
