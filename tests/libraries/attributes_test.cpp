// The real libraries confirm the type of each property that they have without a GPU.
#include <gmock/gmock.h>

#include <cubind/cublaslt.hpp>
#include <cubind/cudnn.hpp>
#include <cubind/cusparse.hpp>
#include <cubind/property_table.hpp>

#include "attributes.hpp"

namespace attributes {
namespace {

namespace dnn = cubind::cudnn;
namespace sparse = cubind::cusparse;
using testing::ElementsAre;

TEST(Attributes, OfAProduct) {
  const auto product =
      lt::matmul_desc_create(cubind::cublas::compute_type::compute_32f, CUDA_R_32F);
  EXPECT_EQ(product->scale_type(), cubind::runtime::data_type::r_32f);
  product->set_epilogue(lt::epilogue::relu);
  product->set_bias_data_type(CUDA_R_16F);
  product->set_transa(cubind::cublas::operation::t);
  std::uint32_t epilogue = 0;
  lt::raw::matmul_desc_get_attribute(product.native(), CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue,
                                     sizeof epilogue, nullptr);
  EXPECT_EQ(epilogue, CUBLASLT_EPILOGUE_RELU);
  EXPECT_EQ(cubind::properties<lt::matmul_desc>().find("bias_data_type")->text(product), "r_16f");
  EXPECT_GE(confirm(product.get(), lt::raw::matmul_desc_get_attribute, product.native()), 30);
}

TEST(Attributes, OfTheOtherDescriptors) {
  const auto layout = lt::matrix_layout_create(CUDA_R_16F, 3, 5, 8);
  EXPECT_THAT((std::array{layout->rows(), layout->cols()}), ElementsAre(3, 5));
  EXPECT_GE(confirm(layout.get(), lt::raw::matrix_layout_get_attribute, layout.native()), 9);
  const auto preference = lt::matmul_preference_create();
  EXPECT_GE(
      confirm(preference.get(), lt::raw::matmul_preference_get_attribute, preference.native()), 9);
  const auto transform = lt::matrix_transform_desc_create(CUDA_R_32F);
  EXPECT_GE(
      confirm(transform.get(), lt::raw::matrix_transform_desc_get_attribute, transform.native()),
      4);
#if CUBLAS_VERSION >= 130100
  const auto emulation = lt::emulation_desc_create();
  EXPECT_GE(confirm(emulation.get(), lt::raw::emulation_desc_get_attribute, emulation.native()), 6);
#endif
}

TEST(Attributes, OfASparseMatrix) {
  int index = 0;
  float value = 0;
  const auto matrix =
      sparse::create_coo(1, 1, 1, &index, &index, &value, sparse::index_type::index_32i,
                         sparse::index_base::zero, CUDA_R_32F);
  matrix->set_fill_mode(sparse::fill_mode::upper);
  matrix->set_diag_type(sparse::diag_type::unit);
  EXPECT_EQ(matrix->fill_mode(), sparse::fill_mode::upper);
  EXPECT_EQ(matrix->diag_type(), sparse::diag_type::unit);
}

dnn::unique_backend_descriptor finished_tensor() {
  auto tensor = dnn::backend_create_descriptor(dnn::backend_descriptor_type::tensor_descriptor);
  tensor->set_tensor_data_type(dnn::data_type::half);
  tensor->set_tensor_dimensions({2, 3, 4});
  tensor->set_tensor_strides({12, 4, 1});
  tensor->set_tensor_unique_id('x');
  tensor->set_tensor_byte_alignment(16);
  tensor->set_tensor_is_virtual(true);
  dnn::backend_finalize(tensor);
  return tensor;
}

TEST(Attributes, OfATensorComeBack) {
  const auto tensor = finished_tensor();
  EXPECT_THAT(tensor->tensor_dimensions(), ElementsAre(2, 3, 4));
  EXPECT_EQ(tensor->tensor_data_type(), dnn::data_type::half);
  EXPECT_EQ(tensor->tensor_unique_id(), 'x');
  EXPECT_TRUE(tensor->tensor_is_virtual());
}

TEST(Attributes, CudnnReadsThoseThatAreListedAsReadable) {
  const auto expect_readable = [](dnn::backend_descriptor subject, const std::string& prefix) {
    for (const auto& one : cubind::properties<dnn::backend_descriptor>()) {
      if (one.readable && std::string(one.name).rfind(prefix, 0) == 0) {
        EXPECT_TRUE(one.try_text(subject)) << one.name;
      }
    }
  };
  using kind = dnn::backend_descriptor_type;
  const auto tensor = finished_tensor();
  expect_readable(tensor, "tensor_");

  const auto relu = dnn::backend_create_descriptor(kind::pointwise_descriptor);
  relu->set_pointwise_mode(dnn::pointwise_mode::relu_fwd);
  relu->set_pointwise_math_prec(dnn::data_type::float_);
  dnn::backend_finalize(relu);
  expect_readable(relu, "pointwise_");

  const auto shape = dnn::backend_create_descriptor(kind::convolution_descriptor);
  shape->set_convolution_comp_type(dnn::data_type::float_);
  shape->set_convolution_conv_mode(dnn::convolution_mode::cross_correlation);
  shape->set_convolution_spatial_dims(2);
  shape->set_convolution_dilations({1, 1});
  shape->set_convolution_filter_strides({1, 1});
  shape->set_convolution_pre_paddings({0, 0});
  shape->set_convolution_post_paddings({0, 0});
  dnn::backend_finalize(shape);
  expect_readable(shape, "convolution_");
}

// cuDNN is told each value's type, and refuses a wrong one.
TEST(Attributes, SomeDescriptorTakesEachPropertyOfTheBackend) {
  const auto tensor = finished_tensor();
  // These take a handle, or a descriptor that is no tensor, which cuDNN does not always check.
  const auto needs_more = testing::ContainsRegex(
      "_(handle|operation_graph|engine|engine_config|deviceprop|kernel_cache|ops|knob_choices|"
      "pw_descriptor|(conv|matmul|reduction|resample_.wd|rng|softmax)_desc)$");
  int taken = 0;
  cubind::properties<dnn::backend_descriptor>().for_each_tag([&](const auto& tag) {
    using Property = std::decay_t<decltype(tag)>;
    using Value = typename Property::value_type;
    if constexpr (Property::is_writable) {
      if (testing::Value(tag.name, needs_more)) return;
      Value value{};
      if constexpr (std::is_same_v<Value, dnn::backend_descriptor>) {
        value = tensor;
      } else if constexpr (std::is_same_v<Value, std::vector<dnn::backend_descriptor>>) {
        value = {tensor};
      } else if constexpr (std::is_same_v<Value, std::vector<cudnnFraction_t>>) {
        value = {{1, 1}};
      } else if constexpr (std::is_arithmetic_v<Value>) {
        value = 1;
      } else if constexpr (std::is_same_v<Value, std::vector<dnn::data_type>>) {
        value = {dnn::data_type::float_};
      } else if constexpr (std::is_class_v<Value> && !std::is_trivially_copyable_v<Value>) {
        value.resize(1, cubind::detail::load_as<typename Value::value_type>(
                            std::array<long long, 1>{1}.data()));
      }
      bool is_taken = false;
      for (int kind = 0; kind < 64 && !is_taken; ++kind) {
        const auto made =
            dnn::try_backend_create_descriptor(static_cast<dnn::backend_descriptor_type>(kind));
        is_taken = made && (*made)->try_set(tag, value);
      }
      EXPECT_TRUE(is_taken) << tag.c_name << " as " << tag.type;
      taken += static_cast<int>(is_taken);
    }
  });
  EXPECT_GT(taken, 200);
}

}  // namespace
}  // namespace attributes
